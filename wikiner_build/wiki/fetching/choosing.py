"""Which dump to fetch. A folder holds one dump of a wiki, so that a wildcard takes it once."""

from pathlib import Path

from wikiner_build.base.errors import InputError
from wikiner_build.wiki.fetching.sources import Archive, Release, date_of
from wikiner_build.wiki.fetching.transfer import PARTIAL
from wikiner_build.wiki.fetching.wanted import LATEST

_ENDINGS = ("*.xml*.bz2", "*all.json.bz2")  # of a wiki's dump, and of Wikidata's


def choose(archive: Archive, date: str | None, out: Path, *, trial: bool = False) -> Release:
    """Without a date, the dump that the folder has or has begun, and else the newest."""
    name = archive.name
    whole, begun = _dump_files(name, out), _dump_files(name, out / PARTIAL)
    if date is None and (release := _listing(archive, whole or begun)):
        newer = f"--date {LATEST}{' and another folder' if whole else ''}"
        archive.client.tell(f"keeping to {name} of {release.date}; for the newest, give {newer}")
        return release
    newest = date is None or date == LATEST
    release = archive.latest(in_small_parts=trial) if newest else _on(archive, str(date))
    if whole and not any(file.name in whole for file in release.files):
        raise InputError(
            f"cannot fetch {name} of {release.date} into {out}",
            f"{max(whole)} there is of another dump, and a build cannot take both",
            f"choose another folder, or delete the old files of {name}",
        )
    if trial and release.layout != archive.layouts[0].name:
        archive.client.tell("there is no classic dump to take, and an export's parts are larger")
    return release


def _on(archive: Archive, date: str) -> Release:
    for release in archive.on(date):
        return release
    raise InputError(
        f"cannot fetch {archive.name} of {date}",
        f"{archive.base} has no finished dump of that date; old ones are removed within months",
        f"leave --date out for the newest, which is of {archive.latest().date}",
    )


def _dump_files(name: str, folder: Path) -> set[str]:
    return {path.name for ending in _ENDINGS for path in folder.glob(f"{name}-{ending}")}


def _listing(archive: Archive, files: set[str]) -> Release | None:
    """The dump of the newest of the files, while the server has it."""
    date = max((date_of(archive.name, file) for file in files), default="")
    releases = archive.on(date) if date else ()
    return next((r for r in releases if any(file.name in files for file in r.files)), None)
