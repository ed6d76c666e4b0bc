"""Files, folders and archives become pages. `sites` knows each encyclopedia's markup."""

from kgaug.sources.files import Input, find_pages, list_files, read_file
from kgaug.sources.page import Page, Skipped, Subject, Target, Visit

__all__ = ["Input", "Page", "Skipped", "Subject", "Target", "Visit", "find_pages", "list_files", "read_file"]
