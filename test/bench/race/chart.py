"""The main results as an SVG of bar charts, each on a linear scale from zero."""

from collections.abc import Iterator

from race.contender import CORACLE, EVERYONE, FLOOR
from race.report import number
from race.results import Results

PANELS = [
    ("Sync 10,000 pods: peak RSS, MiB", "sync", "peak_mib"),
    ("Sync 10,000 pods: CPU, s", "sync", "cpu_s"),
    ("Sync 10,000 pods: the API server's CPU, s", "sync", "server_cpu_s"),
    ("Churn: CPU per event, µs", "churn", "event_us"),
    ("Converge 1,000 sets: peak RSS, MiB", "converge", "peak_mib"),
    ("Converge 1,000 sets: CPU per write, µs", "converge", "write_us"),
]
COLOURS = {CORACLE: "#0969da", FLOOR: "#d0d7de"}
PEER_COLOUR = "#8c959f"

PANEL_WIDTH, PANEL_HEIGHT = 460, 160
LABEL_WIDTH, BAR_WIDTH, ROW_HEIGHT = 205, 205, 19


def bars(results: Results, workload: str, figure: str) -> Iterator[str]:
    names = [name for name in EVERYONE if results.readings(workload, name, figure)]
    values = [results.median(workload, name, figure) for name in names]
    for row, (name, value) in enumerate(zip(names, values, strict=True)):
        y, width = 32 + row * ROW_HEIGHT, value / max(values) * BAR_WIDTH
        yield (
            f'<text x="{LABEL_WIDTH - 6}" y="{y + 11}" text-anchor="end">{name}</text>'
            f'<rect x="{LABEL_WIDTH}" y="{y}" width="{width:.1f}" height="14"'
            f' fill="{COLOURS.get(name, PEER_COLOUR)}"/>'
            f'<text x="{LABEL_WIDTH + width + 5:.1f}" y="{y + 11}">{number(value)}</text>'
        )


def svg(results: Results) -> str:
    width, height = 2 * PANEL_WIDTH, (len(PANELS) + 1) // 2 * PANEL_HEIGHT
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}"'
        ' font-family="sans-serif" font-size="12" fill="#1f2328">',
        f'<rect width="{width}" height="{height}" fill="#fff"/>',
    ]
    for index, (title, workload, figure) in enumerate(PANELS):
        row, column = divmod(index, 2)
        lines += [
            f'<g transform="translate({column * PANEL_WIDTH} {row * PANEL_HEIGHT})">',
            f'<text x="12" y="20" font-weight="bold">{title}</text>',
            *bars(results, workload, figure),
            "</g>",
        ]
    return "\n".join([*lines, "</svg>\n"])
