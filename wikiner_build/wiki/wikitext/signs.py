"""Control characters that one step leaves for a later one. None gets into the prose."""

from wikiner_build.base.records import Mark

NOTHING = "\x08"  # a footnote or a silent template: it separates markup, and shows no text
CALL = "\x0e"  # two enclose the number of a template that may yet be rendered
SOUND = "\x10"  # a pronunciation
BOX = "\x11"  # an image or a block template
HEADING = "\x12"
ASIDE = b"\0"  # two enclose what a compiled pass leaves to Python

TABLE_OPEN = "\n{|\n"
TABLE_CLOSE = "\n|}" + BOX

RESERVED = "\0\x01\x02\x03\x04\x05\x06\x07\r" + NOTHING + CALL + SOUND + BOX + HEADING

# The same, as compiled passes read and write them.
NOTHING_BYTE, CALL_BYTE, BOX_BYTE, HEADING_BYTE = map(ord, NOTHING + CALL + BOX + HEADING)
ASIDE_BYTE, HOLE_BYTE = ord(ASIDE), ord(Mark.HOLE)
LINK_OPEN, LINK_CLOSE = ord(Mark.LINK_OPEN), ord(Mark.LINK_CLOSE)
BOLD_OPEN, BOLD_CLOSE = ord(Mark.BOLD_OPEN), ord(Mark.BOLD_CLOSE)
ITALIC_OPEN, ITALIC_CLOSE = ord(Mark.ITALIC_OPEN), ord(Mark.ITALIC_CLOSE)
