use std::f64::consts::TAU;

use batterhead_offline::spectrogram::{FLOOR_DB, Grid, Spectrogram};

const RATE_HZ: f64 = 48_000.0;

fn grid() -> Grid {
    Grid {
        seconds: 1.0,
        columns: 10,
        band_hz: 25.0..20_000.0,
        rows: 200,
    }
}

#[test]
fn a_tone_shows_at_its_pitch_its_level_and_its_time() {
    for hz in [55.0, 440.0, 9_000.0] {
        let tone = (0..24_000).map(|at| 0.5 * (TAU * hz * f64::from(at) / RATE_HZ).sin() as f32);
        let spectrogram = Spectrogram::new(&Vec::from_iter(tone), RATE_HZ, grid());
        let rows = Vec::from_iter(spectrogram.rows_db());
        let loudest = (0..rows.len())
            .max_by(|&a, &b| rows[a][2].total_cmp(&rows[b][2]))
            .unwrap();
        assert!(
            (loudest as f64 + 0.5 - 200.0 * grid().height_of(hz)).abs() < 1.5,
            "{hz}"
        );
        assert!(
            (rows[loudest][2] + 6.02).abs() < 0.5,
            "{hz}: {}",
            rows[loudest][2]
        );
        assert!(rows[loudest][7] < FLOOR_DB + 0.01);
    }
}

#[test]
fn no_samples_are_silence() {
    assert!(Spectrogram::new(&[], RATE_HZ, grid()).peak_db() < FLOOR_DB + 0.01);
}
