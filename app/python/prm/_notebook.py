"""The 3D scene as a notebook shows it."""

import html
import pathlib
from collections.abc import Callable

from ._arguments import scratch_file


def scene_frame(render: Callable[[pathlib.Path], None]) -> str:
    """The page in a frame of its own, which can touch neither the notebook nor another scene."""
    with scratch_file() as file:
        page = pathlib.Path(file).with_suffix(".html")
        render(page)
        source = html.escape(page.read_text(encoding="utf-8"))
    return (
        f'<iframe title="prm scene" sandbox="allow-scripts" srcdoc="{source}" '
        'style="width: 100%; height: 600px; border: 1px solid #d3d8df"></iframe>'
    )
