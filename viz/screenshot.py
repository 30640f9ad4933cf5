"""Open a Curlwave series in ParaView, list its frames and save one as a picture.

Run it with ParaView's own Python:

    pvpython viz/screenshot.py out/dipole/mid.pvd picture.png --frame 8 --arrows B
"""

import argparse
from typing import Any

from paraview import simple


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Save a frame of a .pvd series as a picture.")
    parser.add_argument("series", help="a .pvd file")
    parser.add_argument("picture", help="the .png file to write")
    parser.add_argument("--frame", type=int, help="counted from 0; default: the middle one")
    parser.add_argument("--colour", help="the array to colour by; default: the first")
    parser.add_argument("--arrows", help="a vector array whose direction to draw")
    return parser.parse_args()


def face_the_data(view: Any, bounds: list[float]) -> None:
    """Look along the thinnest axis, with the last of the others upward."""
    sizes = [bounds[2 * axis + 1] - bounds[2 * axis] for axis in range(3)]
    normal = sizes.index(min(sizes))
    view.CameraParallelProjection = 1
    view.CameraFocalPoint = [0, 0, 0]
    view.CameraPosition = [[1, 0, 0], [0, -1, 0], [0, 0, 1]][normal]
    view.CameraViewUp = [0, 1, 0] if normal == 2 else [0, 0, 1]
    simple.ResetCamera(view)


def draw_arrows(view: Any, reader: Any, array: str, length: float) -> None:
    arrows = simple.Glyph(Input=reader, GlyphType="Arrow")
    arrows.OrientationArray = ["POINTS", array]
    arrows.ScaleArray = ["POINTS", "No scale array"]
    arrows.ScaleFactor = length
    arrows.GlyphMode = "Every Nth Point"
    arrows.Stride = max(reader.GetDataInformation().GetNumberOfPoints() // 600, 1) | 1
    simple.Show(arrows, view).ColorArrayName = ["POINTS", ""]


def main() -> None:
    arguments = parse_arguments()
    reader = simple.OpenDataFile(arguments.series)
    times = reader.TimestepValues
    times = [times] if isinstance(times, float) else list(times)
    print(f"{len(times)} frames, at", " ".join(f"{time:.4g}" for time in times), "s")

    view = simple.CreateRenderView(ViewSize=[1100, 900])
    view.ViewTime = times[len(times) // 2 if arguments.frame is None else arguments.frame]
    reader.UpdatePipeline(view.ViewTime)
    display = simple.Show(reader, view)
    display.SetRepresentationType("Surface")
    simple.ColorBy(display, ("POINTS", arguments.colour or reader.PointData[0].GetName()))
    display.RescaleTransferFunctionToDataRange(False, True)
    display.SetScalarBarVisibility(view, True)
    bounds = list(reader.GetDataInformation().GetBounds())
    if arguments.arrows:
        longest = max(high - low for low, high in zip(bounds[::2], bounds[1::2]))
        draw_arrows(view, reader, arguments.arrows, longest / 30)
    view.AxesGrid.Visibility = 1
    face_the_data(view, bounds)
    simple.SaveScreenshot(arguments.picture, view)


if __name__ == "__main__":
    main()
