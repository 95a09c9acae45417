"""From the bytes of MediaWiki XML dumps to pages."""

from wikiner_build.wiki.dump.pages import read_pages
from wikiner_build.wiki.dump.parts import Dump, open_dump
from wikiner_build.wiki.dump.shards import Shard, plan_shards

__all__ = ["Dump", "Shard", "open_dump", "plan_shards", "read_pages"]
