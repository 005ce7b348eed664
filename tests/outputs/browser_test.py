"""Scenes, opened and used in headless Chromium."""

import csv
import io
import json
import os
import unittest

import numpy as np
from harness import Case, two_rooms
from PIL import Image
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

NAMES = [
    "</script><script>document.title = 'broken'</script>",
    "<!--<script><img src=x onerror=\"document.title = 'broken'\">",
    "&amp; \\u003c {{scene}} ${1} K\u00fcche \u2028 \u6771\U0001f681",
]
NEXT_FRAME = "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))"
OBSTACLE, UNKNOWN, PAPER = (52, 60, 72), (214, 210, 202), (255, 255, 255)


class Browser(Case):
    @classmethod
    def setUpClass(cls):
        options = webdriver.ChromeOptions()
        for flag in [
            "headless",
            "no-sandbox",  # It would not start as root.
            "enable-unsafe-swiftshader",  # WebGL without a GPU.
            "host-resolver-rules=MAP * ~NOTFOUND",
            "window-size=700,620",
        ]:
            options.add_argument(f"--{flag}")
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        service = Service(os.environ["PRM_CHROMEDRIVER"])
        cls.browser = webdriver.Chrome(service=service, options=options)
        cls.addClassCleanup(cls.browser.quit)

    def open_scene(self):
        self.browser.get_log("performance")
        self.browser.get((self.folder / "scene.html").as_uri())

    def tearDown(self):
        errors = [line for line in self.browser.get_log("browser") if line["level"] == "SEVERE"]
        self.assertEqual(errors, [])
        log = self.browser.get_log("performance")
        events = [json.loads(line["message"])["message"] for line in log]
        asked = [e["params"] for e in events if e["method"] == "Network.requestWillBeSent"]
        self.assertEqual([each["request"]["url"] for each in asked], [self.browser.current_url])

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return self.browser.execute_script(script, selector)

    def picture(self):
        """Of the stage alone, since a switch also changes its own look."""
        self.browser.execute_async_script(NEXT_FRAME)
        stage = self.find("#stage").rect
        pixels = np.asarray(Image.open(io.BytesIO(self.browser.get_screenshot_as_png())))
        return pixels[: int(stage["height"]), int(stage["x"]) :, :3]

    def test_a_roofed_hall_with_everything_in_it(self):
        cells = np.repeat(two_rooms()[None], 8, axis=0)
        cells[7] = 1
        self.write_map(cells)
        places = [(2, 3, 1), (17, 3, 2.5), (3, 12, 2), (19.2, 14.2, 1), (10.2, 1, 1), (-9, 0, 1)]
        names = [*NAMES, "sealed", "", "far"]
        with open(self.folder / "stops.csv", "w", newline="", encoding="utf-8") as file:
            rows = [(name, *at) for name, at in zip(names, places, strict=True)]
            csv.writer(file).writerows([("name", "x", "y", "z"), *rows])
        zone = {"type": "Polygon", "coordinates": [[[5, 1], [7, 1], [7, 3], [5, 3]]]}
        (self.folder / "zone.geojson").write_text(json.dumps(zone))
        options = "--nodes 60 --robot-radius 0.2 --waypoints stops.csv --keep-out zone.geojson"
        self.build(*options.split(), "--plot", "scene.html")
        self.open_scene()

        self.assertEqual(self.texts(".pin bdi"), names)
        self.assertEqual(self.texts(".pin.unreached i"), ["disconnected", "blocked", "outside"])
        self.assertEqual(self.browser.title, "prm scene")
        self.assertEqual(self.texts("figcaption"), ["Height", "Clearance"])
        self.assertEqual(self.texts("#cut-height"), ["3.5 m"])
        self.assertTrue(self.find("input[name=Tour]").is_selected())
        self.assertFalse(self.find("input[name=Edges]").is_selected())
        self.assertEqual(len(self.texts("polygon.ground")), 1)

        def click(selector):
            return lambda: self.browser.execute_script("arguments[0].click()", self.find(selector))

        def mouse():
            return webdriver.ActionChains(self.browser, duration=0)

        switches = "Routes Tour Zones Unknown Edges Nodes Waypoints Margin".split()
        canvas = self.find("canvas")
        drag = mouse().move_to_element_with_offset(canvas, 150, 90).click_and_hold()
        actions = {
            "chart": mouse().move_to_element(self.find("svg")).perform,
            "orbit": drag.move_by_offset(20, 0).release().perform,
            "zoom": mouse().scroll_from_origin(ScrollOrigin.from_element(canvas), 0, -100).perform,
            **{name: click(f"input[name={name}]") for name in switches},
            "slider": lambda: self.find("#cut-slider").send_keys(webdriver.Keys.END),
            "Obstacles": click("input[name=Obstacles]"),
        }
        before = self.picture()
        self.assertTrue(np.array_equal(before, self.picture()))
        for name, action in actions.items():
            action()
            after = self.picture()
            self.assertGreater((before != after).any(axis=2).sum(), 50, name)
            before = after

    def test_a_schedule_plays_and_follows_the_slider(self):
        self.write_map(two_rooms())
        self.build("--preset", "lanes", "--robot-radius", 0.5)
        with open(self.folder / "tasks.csv", "w", newline="", encoding="utf-8") as file:
            tasks = [(3, 7, 17, 4), (17, 7, 3, 4), (2, 13, 10.2, 1)]
            rows = [(name, *task) for name, task in zip(NAMES, tasks, strict=True)]
            csv.writer(file).writerows([("name", "sx", "sy", "gx", "gy"), *rows])
        self.prm("fleet", "roadmap.h5", "--tasks", "tasks.csv", "--plot", "scene.html")
        self.open_scene()

        def places():
            self.picture()
            return [label.rect["x"] for label in self.browser.find_elements(By.CLASS_NAME, "robot")]

        self.assertEqual(self.texts(".robot bdi"), NAMES)
        self.assertEqual(self.texts("#notes bdi"), NAMES[2:])
        self.assertRegex(self.find("#time-reading").text, r"^0\.0 of .* 0 arrived")
        before, (west, east, stuck) = self.picture(), places()
        self.find("#time-slider").send_keys(webdriver.Keys.END)
        self.assertRegex(self.find("#time-reading").text, "0 moving, 0 waiting, 2 arrived")
        np.testing.assert_allclose(places(), [east, west, stuck], atol=1)
        self.assertGreater((before != self.picture()).any(axis=2).sum(), 200)

        self.browser.execute_script("document.getElementById('play-rate').selectedIndex = 3")
        play = "arguments[0].click(); return document.getElementById('time-reading').textContent"
        self.assertRegex(self.browser.execute_script(play, self.find("#play")), r"^0\.0 of")
        WebDriverWait(self.browser, 60).until(lambda _: self.find("#play").text == "Play")
        self.assertIn("2 arrived", self.find("#time-reading").text)

    def test_a_flat_map_is_seen_from_above_where_the_world_has_it(self):
        self.write_map(np.int8([[0, 0, 1], [-1, 0, 0]]), origin=[5e5, 4e6, 0], yaw=np.pi / 2)
        self.prm("render", "map.h5", "-o", "scene.html")
        self.open_scene()
        pixels = self.picture()
        rows, columns = pixels.shape[:2]
        corners = [(row, column) for row in (1, 5) for column in (2, 4)]
        seen = [tuple(pixels[rows * row // 6, columns * column // 6]) for row, column in corners]
        self.assertEqual(seen, [PAPER, OBSTACLE, UNKNOWN, PAPER])
        self.assertFalse(self.find("#cut").is_displayed())


if __name__ == "__main__":
    unittest.main()
