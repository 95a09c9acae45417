"""{{convert}}: a measure, with the same in other units in brackets."""

import math
import re
from dataclasses import dataclass

from wikiner_build.tables import Row
from wikiner_build.wiki.wikitext.calls import Arguments

_NUMBER = re.compile(r"([-−+]?)(\d[\d,]{0,24})?(?:\.(\d{1,12}))?", re.ASCII)
_FRACTION = re.compile(r"(?:(\d{1,9})\+)?(\d{1,9})/([1-9]\d{0,8})", re.ASCII)
_INCH = 0.0254
_PRECISION = re.compile(r"-?\d", re.ASCII)


def group_digits(number: str) -> str:
    """Turns "-48210.5" into "−48,210.5". Anything else stays as it is."""
    match = _NUMBER.fullmatch(number)
    if not match or not match[2]:
        return number
    sign, whole, decimals = match.groups()
    fraction = f".{decimals}" if decimals else ""
    return f"{sign.replace('-', '−')}{int(whole.replace(',', '')):,}{fraction}"


@dataclass(frozen=True)
class Unit:
    singular: str
    plural: str
    symbol: str
    measures: str
    size: float
    zero: float  # for temperatures: absolute zero lies this far below the scale's own
    default: str


@dataclass(frozen=True)
class Amount:
    shown: str
    value: float
    decimals: int  # negative for zeros before the point


def _read_amount(text: str) -> Amount | None:
    if match := _FRACTION.fullmatch(text):
        whole, above, below = (int(part or 0) for part in match.groups())
        return Amount(text.replace("/", "⁄"), whole + above / below, len(match[3]))
    match = _NUMBER.fullmatch(text)
    if not match or not (match[2] or match[3]):
        return None
    digits = (match[2] or "").replace(",", "")
    decimals = len(match[3]) if match[3] else len(digits.rstrip("0") or "0") - len(digits)
    return Amount(group_digits(text), float(text.replace(",", "").replace("−", "-")), decimals)


def _magnitude(value: float) -> int:
    return math.floor(math.log10(abs(value)) + 1e-12) if value else 0


def _in_unit(amount: Amount, source: Unit, target: Unit, options: Arguments) -> tuple[float, int]:
    """The value, and the decimals that it deserves."""
    base = (amount.value + source.zero) * source.size
    value = base / target.size - target.zero
    if _PRECISION.fullmatch(options.get("precision", "")):
        decimals = int(options["precision"])
    elif _PRECISION.fullmatch(options.get("sigfig", "")):
        decimals = int(options["sigfig"]) - 1 - _magnitude(value)
    elif source.zero or target.zero:
        decimals = max(amount.decimals, 2 - _magnitude(base))
    else:  # about as precise as the input, and at least two significant figures
        finer = target.symbol in ("ft", "lb") and amount.value.is_integer()  # as for m and kg
        shift = _magnitude(2 * (1 if finer else target.size) / source.size)
        decimals = max(amount.decimals + shift, 1 - _magnitude(value)) if value else 0
    return value, decimals


def _rounded(value: float, decimals: int) -> str:
    rounded = round(value * (1 + 1e-14), decimals) + 0.0  # halves round up, and no "-0"
    return f"{rounded:,.{max(decimals, 0)}f}".replace("-", "−")


class Converter:
    def __init__(self, rows: list[Row], words: dict[tuple[str, str], str]) -> None:
        self._units = {code: _read_unit(row) for row in rows for code in row["code"].split()}
        self._ranges = {key: word for (kind, key), word in words.items() if kind == "range"}
        self._spellings = {key: word for (kind, key), word in words.items() if kind == "us"}
        self._or = self._ranges.get("or", "/")

    def render(self, arguments: Arguments, preset: str) -> str | None:
        """`preset` gives arguments that the template's name implies, such as "2=m 3=ft"."""
        given = dict(item.partition("=")[::2] for item in preset.split())
        options = given | arguments | {key: given[key] for key in given if key.isdecimal()}
        fields = [options[str(n)] for n in range(1, 10) if str(n) in options]
        if fields and "–" in fields[0]:
            fields[:1] = fields[0].partition("–")
        amounts, joints = [], []
        while len(fields) > 3 and fields[1] in self._ranges:
            amounts.append(_read_amount(fields[0]))
            joints.append(self._ranges[fields[1]])
            del fields[:2]
        if len(fields) < 2 or fields[1] not in self._units:
            return None
        amounts.append(_read_amount(fields[0]))
        values = [amount for amount in amounts if amount]
        if len(values) < len(amounts):
            return None
        source, rest = self._units[fields[1]], fields[2:]
        abbreviate = options.get("abbr", "on" if source.measures == "temperature" else "out")
        short_in, short_out = abbreviate in ("on", "in"), abbreviate in ("on", "out")
        flipped = "flip" in (options.get("order"), options.get("disp"))
        if flipped:
            short_in, short_out = short_out, short_in
        shown = self._measure([v.shown for v in values], joints, source, short_in, options)
        if len(rest) > 1 and rest[1] in self._units and (minor := _read_amount(rest[0])):
            unit = self._units[rest[1]]  # feet and inches, or the like
            shown += " " + self._measure([minor.shown], [], unit, short_in, options)
            total = values[0].value * source.size / unit.size + minor.value
            values, joints, rest = [Amount("", total, max(minor.decimals, 0) + 1)], [], rest[2:]
            source = Unit("", "", "", unit.measures, unit.size, 0, source.default)
        short = source.default == "ft" and not joints and 0 < values[0].value * source.size < 3
        default = "ftin" if short else source.default
        codes = rest.pop(0) if rest and not _PRECISION.fullmatch(rest[0]) else default
        options["precision"] = rest[0] if rest else ""
        results = []
        is_one_length = source.measures == "length" and not joints and values[0].value > 0
        for code in codes.split():
            if code == "ftin" and is_one_length:
                feet, inches = divmod(round(values[0].value * source.size / _INCH), 12)
                results.append(f"{feet:,} ft {inches} in")
                continue
            target = self._units.get(code)
            if target is None or target.measures != source.measures:
                return None
            converted = [_in_unit(amount, source, target, options) for amount in values]
            finest = max(decimals for _, decimals in converted)  # the ends of a range agree
            numbers = [_rounded(value, finest) for value, _ in converted]
            results.append(self._measure(numbers, joints, target, short_out, options))
        return self._arrange(shown, "; ".join(results), flipped, options.get("disp", ""))

    def _arrange(self, shown: str, result: str, flipped: bool, display: str) -> str | None:
        if flipped:
            shown, result = result, shown
        if display in ("or", "s", "/", "slash"):
            return f"{shown} {self._or} {result}"
        forms = {
            "sqbr": f"{shown} &#91;{result}&#93;",
            "comma": f"{shown}, {result}",
            "out": result,
            "output only": result,
            "number": result.partition(" ")[0],
            "output number only": result.partition(" ")[0],
        }
        return f"{shown} ({result})" if display in ("", "b", "flip", "5") else forms.get(display)

    def _measure(
        self, numbers: list[str], joints: list[str], unit: Unit, short: bool, options: Arguments
    ) -> str:
        text = numbers[0]
        for joint, number in zip(joints, numbers[1:], strict=True):
            text += f"{joint}{number}" if joint == "–" else f" {joint} {number}"
        if short and unit.symbol:
            return text + unit.symbol if unit.symbol[0] == "/" else f"{text} {unit.symbol}"
        adjective = "on" in (options.get("adj"), options.get("sing"))
        name = unit.singular if adjective or text == "1" else unit.plural
        if options.get("sp") == "us":
            for british, american in self._spellings.items():
                name = name.replace(british, american)
        return f"{text} {name}".replace(" ", "-") if adjective else f"{text} {name}"


def _read_unit(row: Row) -> Unit:
    try:
        size, zero = float(row["size"]), float(row["zero"] or 0)
    except ValueError:
        size = zero = math.nan
    if not (1e-30 < size < 1e30 and abs(zero) < 1e30):
        raise row.error("its size or zero is no usable number", "write one such as 0.3048")
    plural = row["plural"] or row["singular"]
    return Unit(row["singular"], plural, row["symbol"], row["measures"], size, zero, row["default"])
