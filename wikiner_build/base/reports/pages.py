"""HTML pages that need no other file and run no script."""

from functools import cache, partial
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from wikiner_build.base.files import write_file
from wikiner_build.base.outputs import is_unedited, output_file, sealed
from wikiner_build.base.reports.tables import figure, percent
from wikiner_build.base.version import __version__

_SIGNS = {  # what only one command's page says
    "stats": "<title>Statistics of the ",
    "show": '<footer class="note">The text is by ',
    "audit": "<title>Corpus audit<",
}


@cache
def environment() -> Environment:
    """Templates go by their path in the package, such as `base/reports/templates/base.html`."""
    pages = Environment(
        loader=PackageLoader("wikiner_build", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters.update(figure=figure, percent=percent)
    pages.globals["version"] = __version__
    return pages


def render_page(template: str, /, **values: object) -> str:
    return environment().get_template(template).render(values)


def write_page(path: str | Path, html: str, command: str) -> None:
    """Replaces only a page that the same command wrote."""
    unsealed = f".*{_SIGNS[command]}.* Made by wikiner-build [\\d.]+</footer>"
    own = partial(is_unedited, command=command, unsealed=unsealed)
    with output_file(Path(path), command, own) as file:
        write_file(file, sealed(html, command, "<!-- {} -->"))
