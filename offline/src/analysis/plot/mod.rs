//! The measurements of some hits, drawn over one another in an SVG file.

mod chart;

use std::io::Write;
use std::path::Path;

use svg::Document;
use svg::node::element::Rectangle;

use self::chart::{Axis, Chart, Mark, label};
use super::drum::Physics;
use super::features::Features;
use super::timbre::{ENVELOPE_FRAME_SECONDS, RANGE_DB, WINDOW_EDGES_SECONDS};
use crate::error::{About, Error};
use crate::files::{self, Kind};
use crate::signal::bands;
use crate::signal::level::power_db;
use crate::signal::units::{RATE_HZ, samples_in};

const COLUMNS: usize = 3;

/// The height of a line of the legend.
const LINE: f64 = 18.0;

/// The waveform shows the attack and the first few cycles.
const WAVEFORM_SAMPLES: usize = samples_in(0.05);

/// One hit in a plot.
#[derive(Clone, Copy, Debug)]
pub struct Entry<'a> {
    /// For the legend.
    pub name: &'a str,
    /// What is drawn.
    pub features: &'a Features,
    /// What is drawn as well for a drum document.
    pub physics: Option<&'a Physics>,
}

/// Writes the plot. On any failure the file that was there is untouched.
pub fn save(path: &Path, entries: &[Entry<'_>]) -> Result<(), Error> {
    let charts = charts(entries);
    let top = LINE * (entries.len() + 1) as f64;
    let width = COLUMNS as f64 * chart::WIDTH;
    let height = top + charts.len().div_ceil(COLUMNS) as f64 * chart::HEIGHT;
    let paper = Rectangle::new().set("width", width).set("height", height);
    let mut picture = Document::new()
        .set("viewBox", (0.0, 0.0, width, height))
        .set("font-family", "sans-serif")
        .set("font-size", 11)
        .add(paper.set("fill", "white"));
    for (index, entry) in entries.iter().enumerate() {
        let name = label(entry.name, [LINE, LINE * (index + 1) as f64], "start");
        picture = picture.add(name.set("fill", chart::colour(index)).set("font-size", 13));
    }
    for (index, chart) in charts.iter().enumerate() {
        let x = (index % COLUMNS) as f64 * chart::WIDTH;
        let y = top + (index / COLUMNS) as f64 * chart::HEIGHT;
        picture = picture.add(chart.draw().set("transform", format!("translate({x} {y})")));
    }
    let mut file = files::create(path, Kind::Svg)?;
    writeln!(file, "{picture}").about(path)?;
    file.commit().about(path)
}

fn charts(entries: &[Entry<'_>]) -> Vec<Chart> {
    let chart = |title: &str, axes, mark, points: &dyn Fn(&Entry<'_>) -> Vec<[f64; 2]>| Chart {
        title: title.to_owned(),
        axes,
        mark,
        series: entries.iter().map(points).collect(),
    };
    let (time, pitch) = (Axis::Linear("s"), Axis::Logarithmic("Hz"));
    let level = Axis::Decibels {
        range: RANGE_DB + 20.0,
    };
    let mut charts = vec![
        chart(
            "Waveform",
            [Axis::Linear("ms"), Axis::Linear("")],
            Mark::Line,
            &|entry| {
                let samples = entry
                    .features
                    .first_second
                    .iter()
                    .take(WAVEFORM_SAMPLES)
                    .enumerate();
                samples
                    .map(|(index, &sample)| [1000.0 * index as f64 / RATE_HZ, sample.into()])
                    .collect()
            },
        ),
        chart("Envelope", [time, level], Mark::Line, &|entry| {
            let frames = entry.features.timbre.envelope_db.iter().enumerate();
            frames
                .map(|(frame, &db)| [(frame as f64 + 0.5) * ENVELOPE_FRAME_SECONDS, db])
                .collect()
        }),
        chart(
            "Pitch glide",
            [time, Axis::Linear("cents")],
            Mark::Line,
            &|entry| {
                let points = entry.features.glide.iter();
                points.map(|point| [point.seconds, point.cents]).collect()
            },
        ),
        chart(
            "Level of the partials",
            [pitch, level],
            Mark::Stem,
            &|entry| {
                let partials = entry.features.partials.iter();
                partials
                    .map(|partial| [partial.frequency_hz, partial.level_db])
                    .collect()
            },
        ),
        chart(
            "T60 of the partials",
            [pitch, Axis::Logarithmic("s")],
            Mark::Dot,
            &|entry| {
                let partials = entry.features.partials.iter();
                partials
                    .map(|partial| [partial.frequency_hz, partial.t60_seconds])
                    .collect()
            },
        ),
    ];
    for (window, edges) in WINDOW_EDGES_SECONDS.windows(2).enumerate() {
        let title = format!(
            "Bands from {} to {} ms",
            1000.0 * edges[0],
            1000.0 * edges[1]
        );
        charts.push(chart(&title, [pitch, level], Mark::Line, &|entry| {
            let levels = entry.features.timbre.bands_db[window];
            bands::CENTRES_HZ
                .into_iter()
                .zip(levels)
                .map(Into::into)
                .collect()
        }));
    }
    if entries.iter().any(|entry| entry.physics.is_some()) {
        charts.push(chart(
            "Energy, relative to a joule",
            [time, level],
            Mark::Line,
            &|entry| {
                let moments = entry.physics.iter().flat_map(|physics| &physics.energy);
                moments
                    .map(|now| [now.seconds, power_db(now.total_j)])
                    .collect()
            },
        ));
        charts.push(chart(
            "Frequency response",
            [pitch, level],
            Mark::Line,
            &|entry| {
                let points = entry.physics.iter().flat_map(|physics| &physics.response);
                points
                    .map(|point| [point.frequency_hz, point.level_db])
                    .collect()
            },
        ));
    }
    charts
}
