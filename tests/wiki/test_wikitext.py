"""Each kind of wikitext. In what is expected, ⟦⟧ is a link, «» bold, ‹› italics, ◆ a hole."""

import pytest

from wikiner_build.base.errors import InputError
from wikiner_build.base.records import Page, Site
from wikiner_build.tables import Mappings
from wikiner_build.wiki.wikitext import ProseExtractor, Skipped

VISIBLE = str.maketrans("\x01\x02\x03\x04\x05\x06\x07", "⟦⟧«»‹›◆")
ENGLISH = Site("enwiki", "en", "", True, {"file": 6, "category": 14, "help": 12})
EXTRACTOR = ProseExtractor(ENGLISH, Mappings())


def extract(wikitext, title="Tarn", extractor=EXTRACTOR):
    return extractor.extract(Page(1, 1, title, None, wikitext))


def shown(wikitext, extractor=EXTRACTOR):
    return "¶".join(extract(wikitext, extractor=extractor).paragraphs).translate(VISIBLE)


@pytest.mark.parametrize(
    ("wikitext", "text", "targets"),
    [
        ("Two [[mill]]s of [[Oslo|the city]].", "Two ⟦mills⟧ of ⟦the city⟧.", ["mill", "Oslo"]),
        ("A [[mill]]<nowiki/>s sign.", "A ⟦mill⟧s sign.", ["mill"]),
        ("See [[Io (moon)|]], [[Ely, Nevada|]].", "See ⟦Io⟧, ⟦Ely⟧.", ["Io (moon)", "Ely, Nevada"]),
        ("In [[:Chad]] or[[Mali| Mali ]] now.", "In ⟦Chad⟧ or ⟦Mali⟧ now.", ["Chad", "Mali"]),
        ("At [[A&amp;E]], [[Caf%C3%A9|it]].", "At ⟦A&E⟧, ⟦it⟧.", ["A&E", "Café"]),
        ("On [[Alien: Covenant]].", "On ⟦Alien: Covenant⟧.", ["Alien: Covenant"]),
        ("A [[wikt:ford|ford]], [[:fr:Gué|gué]], [[#Use|use]].", "A ford, gué, use.", []),
        ("In [[:Category:Fords|fords]] [[Help:X|too]][[fr:Gué]].", "In fords too.", []),
        ("A [[Ford|&nbsp;]] and [[Weir]].", "A and ⟦Weir⟧.", ["Weir"]),
        ("[[Image:a.png|thumb|In [[Ely]] [http://a.b c]]]It is old.", "It is old.", []),
        ("The [http://example.org/?a=1 old mill] stands.", "The old mill stands.", []),
        ("By {{ill|Ana Roux|fr}}.", "By ⟦Ana Roux⟧.", ["Ana Roux"]),
        ("On {{USS|Tern|AM-31}}.", "On ⟦USS ‹Tern› (AM-31)⟧.", ["USS Tern (AM-31)"]),
        ("On {{HMS|Tern|1927|2}}.", "On ⟦‹Tern›⟧.", ["HMS Tern (1927)"]),
        ("To {{nowrap|[[Ely|a=b]] {{small|town}}}}.", "To ⟦a=b⟧ town.", ["Ely"]),
    ],
)
def test_links(wikitext, text, targets):
    assert (shown(wikitext), extract(wikitext).targets) == (text, targets)


@pytest.mark.parametrize(
    ("wikitext", "text"),
    [
        ("It is old.<ref name=a/> It is <REF>See [[X]].</ref >, too.", "It is old. It is, too."),
        ("It is old.<ref>X</ref>It is tall.", "It is old. It is tall."),
        ("One.<ref>Lost\n\nTwo.<ref>X</ref>\n\nThree.", "One.¶Three."),
        ("One <ref>note.\n\nTwo.<ref name=a/>", "One ◆note.¶Two."),
        ("It is\n<!-- why -->\nold.<!-- never closed\n\nGone.", "It is old."),
        ("Type <nowiki><!-- {{x}}</nowiki>.\n\nMore.<!-- x -->", "Type ◆<!-- ◆{{x◆}}.¶More."),
        ("It is <math>x^{{2}}</math> or <math>y</math>, too.", "It is ◆or◆, too."),
        ("Red<br>blue<BR />and <span id=a>green</span> <i>ink</i>.", "Red blue and green ‹ink›."),
        ("A&nbsp; b\u2009c\xadd\u200e &amp;amp; &lt; 5.", "A b cd ◆&amp; < 5."),
        ("A &#1;b\x01 &#xD800;&#10;c.", "A ◆&#1;b ◆&#xD800; c."),
        ("'''''Elm''' Road'' is '' odd '' and '''open.", "‹«Elm» Road› is ‹odd› and «open.»"),
        ("The ''Tern'''s mast.", "The ‹Tern'›s mast."),
        ("__NOTOC__\nIt is\nwrapped. {{DEFAULTSORT:X}}", "It is wrapped."),
        ("One.\n* a\n# b\n; c\n: d\n code\n----\nTwo.", "One.¶Two."),
        ("One.\n:{|\n| a\n{|\n| b\n|}\nLoose.\n|}\nTwo.", "One.¶Two."),
        (
            "One.\n{|\n| a\n{{end}}\nTwo.\n{{s-start}}\nLoose.\n{{s-end}}\nThree.",
            "One.¶Two.¶Three.",
        ),
        ("One.\n{|\n| a\n{{odd closer}}\n\nTwo.", "One.¶Two."),
        ("One.<gallery>\nA.png|Pond.\n</gallery> Two.", "One.¶Two."),
        (":''See also: [[X]].''\n''Main article: [[Y]].''\n\n'''Life'''\nOne.", "One."),
        ("They are:\n* a\nand more. Fine.", "They are:◆¶◆and more. Fine."),
        ("She said {{quote|No.}} and left.", "She said◆¶◆and left."),
        ("{{Odd box\n|a=b\n}}'''Tarn''' is {{odd}} wide.\n{{Odd list}}", "«Tarn» is ◆wide."),
        ("It ends. {{odd}} is next.{{odd}} Last.", "It ends. ◆is next.◆ Last."),
        ("It is [[open here.\n\nFine.", "It is ◆[[open here.¶Fine."),
        ("#REDIRECT [[Tarn]]", ""),
        ("'''Tarn''' ({{IPAc-en|t}}; {{respell|TARN}}) is old.", "«Tarn» is old."),
        (
            "'''Ana''' (pronounced {{IPA|a}}, {{IPA-fr|a}}; born 1950) sings.",
            "«Ana» (born 1950) sings.",
        ),
        ("'''Ana''' {{IPAc-en|a}} (Roux; [[US]]: {{IPA|a}}) sings.", "«Ana» (Roux) sings."),
        ("It is said as {{IPA|a}} here.", "It is said as ◆here."),
        ("It is old {{citation needed|date=May 2001}}, too ({{sfn|A|1990}}).", "It is old, too."),
        ("{{As of|2011|5}}, {{formatnum:12345}} live here.", "As of May 2011, 12,345 live here."),
        ("Of the {{sclass|Tern|sloop|4}}.", "Of the ⟦‹Tern› class⟧."),
        ("{{As of|2011|since=y}}, it stands.", "Since 2011, it stands."),
        ("Born {{birth date|1901|02|03|df=yes}}.", "Born 3 February 1901."),
        ("Tarn ({{lang-fr|''Le Tarn''}}) is old.", "Tarn (⟦French⟧: ‹Le Tarn›) is old."),
        ("''Elm''{{'s}} A{{ndash}}B{{snd}}C.", "‹Elm›'s A–B – C."),
    ],
)
def test_text(wikitext, text):
    assert shown(wikitext) == text


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        ("12|km|mi", "12 kilometres (7.5 mi)"),
        ("1|mi", "1 mile (1.6 km)"),
        ("2500|ft|m|abbr=on", "2,500 ft (760 m)"),
        ("300|mi|km|0", "300 miles (483 km)"),
        ("10|m|adj=on|sp=us", "10-meter (33 ft)"),
        ("-5|to|20|C", "−5 to 20 °C (23 to 68 °F)"),
        ("6|ft|2|in|m", "6 feet 2 inches (1.88 m)"),
        ("1.8|m|abbr=on", "1.8 m (5 ft 11 in)"),
        ("20|kn", "20 knots (37 km/h; 23 mph)"),
        ("5|kg|lb|order=flip", "11 pounds (5 kg)"),
        ("1234|m|ft", "1,234 metres (4,049 ft)"),
        ("75|kg", "75 kilograms (165 lb)"),
        ("5|to|30|km", "5 to 30 kilometres (3.1 to 18.6 mi)"),
        ("5|kg|km", "◆"),
        ("many|km", "◆"),
    ],
)
def test_convert(arguments, text):
    assert shown("At:{{convert|" + arguments + "}}.") == f"At:{text}."


def test_a_section_named_sources_keeps_its_prose_and_loses_its_citations():
    prose = "The annals say little of him. " * 8 + "No more is known."
    wikitext = f"A.\n==Sources==\n{prose}\n\nRoux, A. ''Tarns''. 1990.\n==Notes==\n{prose}"
    assert shown(wikitext) == f"A.¶{prose}"


def test_what_a_page_says_about_itself():
    prose = extract(
        "{{Short description|Lake in Wales}}"
        "\n{{Infobox_Lake<!-- x -->\n|in=[[Wales]]<ref>[[R]]</ref>}}"
        "\nLead.\n==A==\n{{Main|Ice}}\n===B===\nBody.\n* [[Pike]]\n==See also==\nNo.\n===C===\nNo."
        "\n==D==\nLast.\n{{Wales-geo-stub}}\n[[category : Deep_lakes|Tarn]]\n[[cy:Llyn]]"
    )
    assert (prose.paragraphs, prose.sections) == (["Lead.", "Body.", "Last."], [0, 2, 5])
    assert (prose.short_description, prose.categories) == ("Lake in Wales", ["Deep lakes"])
    assert (prose.infobox, prose.infobox_text) == ("infobox lake", "in=[[Wales]]")
    assert set(prose.out_links) == {"Wales", "Pike", "Ice"}
    assert prose.templates == ["main", "wales-geo-stub"]


@pytest.mark.parametrize(
    ("title", "wikitext", "reason"),
    [
        ("Tarn", "Tarn may be:\n{{Geodis}}", "disambiguation page"),
        ("Tarn", "Tarn may be: __DISAMBIG__", "disambiguation page"),
        ("Tarn (disambiguation)", "Tarn may be:", "disambiguation page"),
        ("List of tarns", "There are many.", "list"),
        ("Roux", "Roux is a name.\n{{surname}}", "list"),
    ],
)
def test_pages_without_prose(title, wikitext, reason):
    with pytest.raises(Skipped) as raised:
        extract(wikitext, title)
    assert (raised.value.reason, raised.value.over_limit) == (reason, False)


def test_a_page_of_jumbles_is_past_a_limit():
    with pytest.raises(Skipped, match="too many different words"):
        extract(" ".join(f"a{number}.b" for number in range(26_000)))
    assert extract("Plain words repeat. " * 20_000).paragraphs


def test_a_language_without_tables_gets_no_english_rules():
    other = ProseExtractor(Site("xxwiki", "xx", "", True, {"bilde": 6}), Mappings())
    wikitext = "[[Bilde:a.png|No]]A {{convert|1|km}} b.\n==References==\nC.\n{{geodis}}"
    assert shown(wikitext, other) == "A ◆b.¶C."
    assert other.unknown_templates == {"convert": 1}


def test_without_a_table_a_lead_box_with_named_fields_is_the_infobox():
    other = ProseExtractor(Site("xxwiki", "xx", "", True, {}), Mappings())
    box = "{{By|land=[[Peru]]|folk=9|elv=}}\n"
    prose = extract("{{Kilde|dato=2020}}\n" + box + "Lima.", extractor=other)
    assert (prose.infobox, prose.infobox_text) == ("by", "land=[[Peru]]|folk=9|elv=")
    assert prose.templates == ["kilde"]
    assert extract("Lima.\n==Mer==\n" + box, extractor=other).infobox == ""
    assert extract(box + "Lima.").infobox == ""


def test_a_users_table_adds_templates(tmp_path):
    table = tmp_path / "languages" / "en" / "templates.tsv"
    table.parent.mkdir(parents=True)
    table.write_text("name\tkind\ttext\nPier\ttext\t[[{1} Pier|{label|1}]]\n")
    assert shown("At {{pier|Ely}}.", ProseExtractor(ENGLISH, Mappings(tmp_path))) == "At ⟦Ely⟧."
    table.write_text("name\tkind\ttext\nPier\ttext\t{1:moth}\n")
    with pytest.raises(InputError, match="'moth' is no format"):
        ProseExtractor(ENGLISH, Mappings(tmp_path))
