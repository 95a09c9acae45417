"""`events export`: triggers as CoNLL tags, which any tagger learns."""

from contextlib import ExitStack
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from wikiner_build.base.files import open_to_write, write_file
from wikiner_build.base.outputs import export_output
from wikiner_build.corpus.splits import SPLITS
from wikiner_build.relations.folder import RelationCorpus
from wikiner_build.relations.notice import notice
from wikiner_build.selection.notice import NOTICE
from wikiner_build.slots.events import COMMAND

_TRIGGERS = "triggers.txt"


def export_events(examples: str | Path, out: str | Path) -> dict[str, int]:
    """Writes `train.conll`, `dev.conll` and `test.conll`, and gives their sentences."""
    corpus, counts = RelationCorpus(examples, COMMAND), dict.fromkeys(SPLITS, 0)
    triggers = corpus.manifest["triggers"]
    telling = {word for words in triggers.values() for word in words}
    names = [*(f"{split}.conll" for split in SPLITS), _TRIGGERS, NOTICE]
    place = ["split", "article_id", "sentence"]
    output = export_output(Path(out), "events export", _TRIGGERS, names, corpus.folder)
    with output.written() as folder, ExitStack() as stack:
        files = {s: stack.enter_context(open_to_write(folder / f"{s}.conll")) for s in SPLITS}
        tables = corpus.tables([*place, "tokens", "relation", "tail_start"])
        rows = (row for table in tables for row in table.to_pylist())
        for (split, *_), group in groupby(rows, itemgetter(*place)):
            own = list(group)
            tags = {r["tail_start"]: f"B-{r['relation']}" for r in own if r["relation"] in triggers}
            tokens = list(enumerate(own[0]["tokens"]))
            # Such a word may tell of an event that the infobox lacks, and must not be taught as O.
            if not any(word.lower() in telling for at, word in tokens if at not in tags):
                lines = (f"{word} {tags.get(at, 'O')}\n" for at, word in tokens)
                files[split].write(f"{''.join(lines)}\n".encode())
                counts[split] += 1
        listed = (f"{event}: {' '.join(words)}\n" for event, words in triggers.items())
        write_file(folder / _TRIGGERS, "".join(listed))
        write_file(folder / NOTICE, notice(corpus.manifest))
    return counts
