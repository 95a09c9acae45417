"""The learners, in order. Each sees the tables of those before it."""

from wikiner_build.labelling.study.abbreviations import learn_stops
from wikiner_build.labelling.study.inflections import learn_inflections
from wikiner_build.labelling.study.name_odds import learn_name_odds
from wikiner_build.labelling.study.sample import Learner
from wikiner_build.labelling.study.titles import learn_title_forms
from wikiner_build.labelling.study.words import learn_words

# Those of sentence ends come first, since the others need `Sample.articles`.
LEARNERS: tuple[Learner, ...] = (
    learn_stops,
    learn_words,
    learn_title_forms,
    learn_inflections,
    learn_name_odds,
)
