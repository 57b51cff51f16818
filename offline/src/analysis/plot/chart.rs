//! One chart: axes that fit the points, and a colour for each series.

use itertools::Itertools;
use svg::node::element::{Circle, Group, Line, Polyline, Text};

pub const WIDTH: f64 = 420.0;
pub const HEIGHT: f64 = 250.0;

/// Where the lowest and highest values lie, across and then up.
const FRAME: [[f64; 2]; 2] = [[58.0, WIDTH - 22.0], [HEIGHT - 30.0, 30.0]];

/// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLOURS: [&str; 7] = [
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000",
];

/// No axis has more ticks than this.
const MOST_TICKS: f64 = 8.0;

/// A scale, with its unit.
#[derive(Clone, Copy)]
pub enum Axis {
    Linear(&'static str),
    Logarithmic(&'static str),
    /// Whatever lies further than `range` under the highest level is drawn on the floor.
    Decibels {
        range: f64,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    Line,
    Dot,
    Stem,
}

pub struct Chart {
    pub title: String,
    /// Across, then up.
    pub axes: [Axis; 2],
    pub mark: Mark,
    pub series: Vec<Vec<[f64; 2]>>,
}

pub fn colour(series: usize) -> &'static str {
    COLOURS[series % COLOURS.len()]
}

/// Text, which the library escapes.
pub fn label(text: &str, [x, y]: [f64; 2], anchor: &str) -> Text {
    Text::new(text)
        .set("x", x)
        .set("y", y)
        .set("text-anchor", anchor)
}

fn line([x1, y1]: [f64; 2], [x2, y2]: [f64; 2]) -> Line {
    Line::new()
        .set("x1", x1)
        .set("y1", y1)
        .set("x2", x2)
        .set("y2", y2)
}

/// An axis that has been fitted to its values, from its first tick to its last.
struct Scale {
    axis: Axis,
    ticks: Vec<f64>,
    ends: [f64; 2],
}

impl Scale {
    fn new(axis: Axis, [low, high]: [f64; 2], ends: [f64; 2]) -> Self {
        let round_numbers =
            || (-6..6).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10_f64.powi(power)));
        let evenly = |low: f64| {
            let least = if high > low {
                (high - low) / (MOST_TICKS - 1.0)
            } else {
                1.0
            };
            let step = round_numbers().find(|&step| step >= least).unwrap_or(least);
            let first = (low / step).floor() as i64;
            let last = ((high / step).ceil() as i64).max(first + 1);
            (first..=last).map(|tick| tick as f64 * step).collect()
        };
        let ticks = match axis {
            Axis::Linear(_) => evenly(low),
            Axis::Decibels { range } => evenly(low.max(high - range)),
            Axis::Logarithmic(_) => {
                let spans = round_numbers()
                    .tuple_windows()
                    .filter(|&(from, to)| to > low && from <= high);
                spans.flat_map(<[f64; 2]>::from).dedup().collect()
            }
        };
        Self { axis, ticks, ends }
    }

    /// To a tenth of a pixel.
    fn place(&self, value: f64) -> f64 {
        let (low, high) = (self.ticks[0], self.ticks[self.ticks.len() - 1]);
        let share = match self.axis {
            Axis::Logarithmic(_) => (value / low).ln() / (high / low).ln(),
            _ => (value - low) / (high - low),
        };
        let [start, end] = self.ends;
        (10.0 * (start + share.clamp(0.0, 1.0) * (end - start))).round() / 10.0
    }

    /// Each tick's place and text. The last one has the unit.
    fn labels(&self) -> impl Iterator<Item = (f64, String)> {
        self.ticks.iter().enumerate().map(|(index, &tick)| {
            let unit = match self.axis {
                _ if index + 1 < self.ticks.len() => "",
                Axis::Linear(unit) | Axis::Logarithmic(unit) => unit,
                Axis::Decibels { .. } => "dB",
            };
            let text = if tick >= 1000.0 {
                format!("{}k {unit}", tick as f32 / 1000.0)
            } else {
                format!("{} {unit}", tick as f32)
            };
            (self.place(tick), text)
        })
    }
}

impl Chart {
    pub fn draw(&self) -> Group {
        let [[left, right], [bottom, top]] = FRAME;
        let title = label(&self.title, [left, top - 10.0], "start").set("font-weight", "bold");
        let mut chart = Group::new().add(title);
        let [Some(across), Some(up)] = [0, 1].map(|side| {
            let values = self.series.iter().flatten().map(|point| point[side]);
            let extremes = values.minmax().into_option()?;
            Some(Scale::new(self.axes[side], extremes.into(), FRAME[side]))
        }) else {
            return chart.add(label("None found", [WIDTH / 2.0, HEIGHT / 2.0], "middle"));
        };

        let mut grid = Group::new().set("stroke", "#ddd");
        for (x, text) in across.labels() {
            grid = grid.add(line([x, bottom], [x, top]));
            chart = chart.add(label(&text, [x, bottom + 15.0], "middle"));
        }
        for (y, text) in up.labels() {
            grid = grid.add(line([left, y], [right, y]));
            chart = chart.add(label(&text, [left - 4.0, y + 4.0], "end"));
        }
        chart = chart.add(grid);

        for (index, points) in self.series.iter().enumerate() {
            let places = points.iter().map(|&[x, y]| [across.place(x), up.place(y)]);
            let mut marks = Group::new()
                .set("stroke", colour(index))
                .set("fill", colour(index));
            if self.mark == Mark::Line {
                let points = places.map(|[x, y]| format!("{x},{y}")).join(" ");
                marks = marks.add(Polyline::new().set("points", points).set("fill", "none"));
            } else {
                for [x, y] in places {
                    marks = marks.add(Circle::new().set("cx", x).set("cy", y).set("r", 2));
                    if self.mark == Mark::Stem {
                        marks = marks.add(line([x, bottom], [x, y]));
                    }
                }
            }
            chart = chart.add(marks);
        }
        chart
    }
}
