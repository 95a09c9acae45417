"""From the bytes of MediaWiki XML dumps to pages."""

from wikiner_build.wiki.dump.pages import read_pages as read_pages
from wikiner_build.wiki.dump.parts import Dump as Dump
from wikiner_build.wiki.dump.parts import open_dump as open_dump
from wikiner_build.wiki.dump.shards import Shard as Shard
from wikiner_build.wiki.dump.shards import plan_shards as plan_shards
