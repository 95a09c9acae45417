"""Control characters that one step leaves for a later one. None gets into the prose."""

NOTHING = "\x08"  # a footnote or a silent template: it separates markup, and shows no text
CALL_OPEN = "\x0e"  # these two enclose the number of a template that may yet be rendered
CALL_CLOSE = "\x0f"
SOUND = "\x10"  # a pronunciation
BOX = "\x11"  # an image or a block template
HEADING = "\x12"

TABLE_OPEN = "\n{|\n"
TABLE_CLOSE = "\n|}" + BOX

RESERVED = "\x01\x02\x03\x04\x05\x06\x07" + NOTHING + CALL_OPEN + CALL_CLOSE + SOUND + BOX + HEADING
