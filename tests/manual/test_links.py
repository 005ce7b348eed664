"""Every link within the manual leads to a file and to a heading of it."""

import re
import unittest

from pages import PAGES


def prose_of(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.S | re.M)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


class Links(unittest.TestCase):
    def test_every_link_has_its_target(self):
        for page in PAGES:
            for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose_of(page)):
                target = page.parent / (file or page.name)
                with self.subTest(f"{page.name}: {file}#{anchor}"):
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors_of(target))

    def test_the_readme_lists_every_page(self):
        readme, *others = PAGES
        missing = [page.name for page in others if f"(docs/{page.name})" not in readme.read_text()]
        self.assertEqual(missing, [])
