//! The report of `analyze` as text. Long curves are thinned here, and whole in the JSON.

use std::io::{self, Write};

use batterhead_offline::analysis::drum::{HeadMode, Physics, RESPONSE_POINTS_PER_OCTAVE};
use batterhead_offline::analysis::series::FEWEST_TAKES;
use batterhead_offline::analysis::timbre::{ENVELOPE_FRAME_SECONDS, WINDOW_EDGES_SECONDS};
use batterhead_offline::analysis::{Features, bands, power_db};
use tabwriter::{Alignment, TabWriter};

use super::{Hit, Report};

/// Of the envelope and the energy, these steps are printed: close at first, where most happens.
const PRINTED_STEPS: [usize; 12] = [0, 1, 2, 3, 4, 6, 9, 14, 19, 29, 39, 49];

/// Levels under this are silence, and are printed as a dash.
const SILENT_DB: f64 = -120.0;

pub fn report(out: &mut impl Write, report: &Report) -> io::Result<()> {
    for hit in &report.hits {
        summary(out, hit)?;
        features(out, &hit.features)?;
        if let Some(inside) = &hit.physics {
            physics(out, inside)?;
        }
    }
    if report.hits.len() < FEWEST_TAKES {
        return Ok(());
    }
    let rows = report.trends.iter().map(|trend| {
        format!(
            "{}\t{:+.2}\t{:+.2}\t{:+.3} {}\t{:+.2}\t{}",
            trend.feature,
            trend.rank_correlation,
            trend.linear_correlation,
            trend.slope_per_db,
            trend.unit,
            trend.order_correlation,
            trend.takes
        )
    });
    table(
        out,
        "Correlation with loudness",
        "feature\trank\tlinear\tchange per dB\twith their order\ttakes",
        rows,
    )
}

/// Cells are parted by tabs, and set flush right.
fn table(
    out: &mut impl Write,
    title: &str,
    heading: &str,
    rows: impl Iterator<Item = String>,
) -> io::Result<()> {
    let rows = Vec::from_iter(rows);
    if rows.is_empty() {
        return writeln!(out, "{title}: none found\n");
    }
    let mut text = Vec::new();
    let mut columns = TabWriter::new(&mut text)
        .alignment(Alignment::Right)
        .padding(2);
    writeln!(columns, "{heading}\t\n{}\t", rows.join("\t\n"))?;
    columns.flush()?;
    writeln!(out, "{title}")?;
    for line in String::from_utf8_lossy(&text).lines() {
        writeln!(out, "  {}", line.trim_end())?;
    }
    writeln!(out)
}

fn level(db: f64) -> String {
    optional((db > SILENT_DB).then_some(db), 1)
}

fn optional(value: Option<f64>, decimals: usize) -> String {
    value.map_or_else(|| "-".to_owned(), |value| format!("{value:.decimals$}"))
}

fn thinned<T>(steps: &[T]) -> impl Iterator<Item = (usize, &T)> {
    PRINTED_STEPS
        .into_iter()
        .filter_map(|step| Some((step, steps.get(step)?)))
}

fn summary(out: &mut impl Write, hit: &Hit) -> io::Result<()> {
    let features = &hit.features;
    let ending = if features.is_cut_short {
        format!(", ending {:.0} dB under its loudest", hit.ending_db.abs())
    } else {
        String::new()
    };
    let clipped = if hit.is_clipped {
        ", with flat tops"
    } else {
        ""
    };
    writeln!(out, "{}", hit.name)?;
    for (name, value) in [
        ("Length", format!("{:.2} s{ending}", features.seconds)),
        (
            "Peak",
            format!(
                "{:.1} dBFS after {:.1} ms{clipped}",
                features.peak_db,
                1000.0 * features.attack_seconds
            ),
        ),
        (
            "Loudness",
            format!("{:.1} dBFS over the first second", features.loudness_db),
        ),
        (
            "Pitch",
            format!("{:.1} Hz, the strongest in the sustain", features.pitch_hz),
        ),
        (
            "Glide",
            format!("{} cents", optional(features.glide_cents(), 0)),
        ),
        ("T60", format!("{} s", optional(features.t60_seconds, 2))),
        (
            "Attack balance",
            format!("{:+.1} dB", features.timbre.attack_balance_db),
        ),
        ("Centroid", format!("{:.0} Hz", features.timbre.centroid_hz)),
    ] {
        writeln!(out, "  {name:<16}{value}")?;
    }
    writeln!(out)
}

fn features(out: &mut impl Write, features: &Features) -> io::Result<()> {
    let partials = features.partials.iter();
    let rows = partials.map(|it| {
        format!(
            "{:.2}\t{:.1}\t{:.3}",
            it.frequency_hz, it.level_db, it.t60_seconds
        )
    });
    table(out, "Partials", "Hz\tdBFS\tT60 s", rows)?;

    let points = features.glide.iter();
    let rows = points.map(|it| {
        format!(
            "{:.0}\t{:.2}\t{:+.0}",
            1000.0 * it.seconds,
            it.frequency_hz,
            it.cents
        )
    });
    table(out, "Pitch glide", "ms\tHz\tcents", rows)?;

    let rows = thinned(&features.timbre.envelope_db).map(|(frame, &db)| {
        format!(
            "{:.0}\t{}",
            1000.0 * ENVELOPE_FRAME_SECONDS * frame as f64,
            level(db)
        )
    });
    table(
        out,
        "Envelope, relative to the loudness",
        "from ms\tdB",
        rows,
    )?;

    let windows = WINDOW_EDGES_SECONDS.windows(2);
    let heading = windows.map(|edges| format!("\t{}-{} ms", 1000.0 * edges[0], 1000.0 * edges[1]));
    let rows = bands::CENTRES_HZ.iter().enumerate().map(|(band, hz)| {
        let levels = features.timbre.bands_db.map(|window| level(window[band]));
        format!("{hz:.0}\t{}", levels.join("\t"))
    });
    let heading = format!("Hz{}", String::from_iter(heading));
    table(
        out,
        "Band spectrum, in dB relative to the loudness",
        &heading,
        rows,
    )
}

fn mode(mode: &HeadMode) -> String {
    format!(
        "({},{}){}\t{:.2}\t{}\t{:.2}\t{:+.3}\t{:+.2}",
        mode.azimuthal_order,
        mode.radial_order,
        if mode.is_sine { "'" } else { " " },
        mode.frequency_hz,
        optional(mode.t60_seconds, 3),
        1e3 * mode.mass_kg,
        mode.strike_weight,
        1e4 * mode.radiation_weight_m2,
    )
}

fn physics(out: &mut impl Write, physics: &Physics) -> io::Result<()> {
    for (title, modes) in [
        ("Modes of the batter head", &physics.batter_modes),
        ("Modes of the resonant head", &physics.resonant_modes),
    ] {
        let heading = "mode\tHz\tT60 s\tmass g\tunder stick\tradiates cm²";
        table(out, title, heading, modes.iter().map(mode))?;
    }
    let rows = physics.air_modes_hz.iter().map(|hz| format!("{hz:.1}"));
    table(out, "Modes of the air", "Hz", rows)?;

    let contact = physics.contact;
    let row = format!(
        "{:.2}\t{:.2}\t{}\t{:.1}\t{:.4}",
        1000.0 * contact.first_touch_seconds,
        1000.0 * contact.dwell_seconds,
        contact.touches,
        contact.peak_force_n,
        contact.impulse_n_s,
    );
    let heading = "first touch ms\tdwell ms\ttouches\tpeak N\timpulse N·s";
    table(out, "Contact", heading, [row].into_iter())?;

    let rows = thinned(&physics.energy).map(|(_, now)| {
        let joules = [now.total_j, now.batter_j, now.resonant_j, now.air_j];
        let levels = joules.map(|joules| level(power_db(joules)));
        format!("{:.0}\t{}", 1000.0 * now.seconds, levels.join("\t"))
    });
    let heading = "ms\ttotal\tbatter\tresonant\tair";
    table(
        out,
        "Energy decay, in dB relative to a joule",
        heading,
        rows,
    )?;

    let thirds = physics.response.chunks(RESPONSE_POINTS_PER_OCTAVE / 3);
    let rows = thirds
        .filter_map(|third| {
            third
                .iter()
                .max_by(|a, b| a.level_db.total_cmp(&b.level_db))
        })
        .map(|top| format!("{:.1}\t{}", top.frequency_hz, level(top.level_db)));
    table(
        out,
        "Frequency response, at its highest in each third of an octave",
        "Hz\tdB",
        rows,
    )
}
