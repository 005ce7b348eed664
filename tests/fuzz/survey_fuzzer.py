"""Any bytes, in a survey's file, must give a map or an error of one line that names the file.

The first argument is the file's ending, and the others are libFuzzer's.
"""

import sys
import warnings
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["prm"]):
    import prm
    from prm.survey import grid, pipeline, readers  # noqa: F401

    for known in readers.FORMATS:
        __import__(f"{readers.__name__}.{known.module}")

SOURCE, OUTPUT = Path(f"input.{sys.argv.pop(1)}"), Path("map.h5")


def try_survey(data):
    SOURCE.write_bytes(data)
    OUTPUT.unlink(missing_ok=True)
    try:
        report = prm.survey.convert(SOURCE, OUTPUT, headroom=0, progress=False)
    except (prm.InputError, prm.LimitError) as error:
        assert SOURCE.name in str(error) and "\n" not in str(error), error
        assert not OUTPUT.exists()
    else:
        assert report.blocked > 0 and prm.Map.load(OUTPUT).shape


# A few bytes may rightly give a large map, on which the fuzzer would spend all its time.
grid.MOST_CELLS_BY_DEFAULT = 2**14
warnings.simplefilter("ignore", prm.PrmWarning)
# NumPy only warns of an overflow or a cast of NaN, either of which can misplace an obstacle.
warnings.simplefilter("error", RuntimeWarning)
atheris.Setup(sys.argv, try_survey)
atheris.Fuzz()
