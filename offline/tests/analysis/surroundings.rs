//! A drum measures as itself, whatever quieter sound comes before it or lies under it.

use batterhead_offline::analysis::{Features, cents};
use batterhead_offline::recording::{Note, RATE_HZ, Recording};

use crate::signals::{assert_near, noise, partial, recording, ring, ring_at};

const PEAK_DB: f64 = -6.0;
const RATES_HZ: [f64; 3] = [22_050.0, 44_100.0, 96_000.0];

#[derive(Clone, Copy, Debug)]
struct Tone {
    hz: f64,
    t60_seconds: f64,
}

const DRUMS: [Tone; 3] = [tone(120.0, 0.1), tone(120.0, 0.5), tone(240.0, 1.0)];

const fn tone(hz: f64, t60_seconds: f64) -> Tone {
    Tone { hz, t60_seconds }
}

impl Tone {
    fn at(self, rate_hz: f64, relative_db: f64, seconds: f64) -> Vec<f32> {
        let only = partial(self.hz, PEAK_DB + relative_db, self.t60_seconds);
        ring_at(rate_hz, &[only], 0.0, seconds)
    }
}

fn hiss(relative_db: f64) -> impl Iterator<Item = f32> {
    let gain = 10_f64.powf((PEAK_DB + relative_db) / 20.0) as f32;
    noise().map(move |sample| gain * sample)
}

/// Strikes each drum `delay_seconds` into another sound, which is made for a rate and a length.
#[track_caller]
fn assert_drums_are_found(delay_seconds: f64, other: impl Fn(f64, f64) -> Vec<f32>) {
    for (drum, rate_hz) in itertools::iproduct!(DRUMS, RATES_HZ) {
        let mut samples = vec![0.0; (delay_seconds * rate_hz) as usize];
        samples.extend(drum.at(rate_hz, 0.0, 1.0));
        for (sample, other) in samples.iter_mut().zip(other(rate_hz, delay_seconds + 1.0)) {
            *sample += other;
        }
        let hit = Recording::from_samples(&samples, rate_hz).unwrap();
        let Features {
            pitch_hz,
            t60_seconds,
            peak_db,
            attack_seconds,
            ..
        } = Features::of(&hit);
        let case = format!("{drum:?} at {rate_hz} Hz, after {delay_seconds} s");
        assert!(
            cents(pitch_hz, drum.hz).abs() < 30.0,
            "{case}: {pitch_hz} Hz"
        );
        let ratio = t60_seconds.unwrap() / drum.t60_seconds;
        assert!((0.8..1.25).contains(&ratio), "{case}: {t60_seconds:?} s");
        assert!((peak_db - PEAK_DB).abs() < 3.0, "{case}: {peak_db} dB");
        assert!(
            attack_seconds < 0.008,
            "{case}: peaks after {attack_seconds} s"
        );
        assert_near(
            hit.late_start_seconds.unwrap_or(delay_seconds),
            delay_seconds,
            0.002,
        );
    }
}

#[test]
fn a_tick_is_not_the_hit() {
    for (relative_db, delay_seconds) in [(-3.0, 0.8), (-12.0, 0.03), (-20.0, 0.08), (-24.0, 0.4)] {
        assert_drums_are_found(delay_seconds, |rate_hz, _| {
            hiss(relative_db).take((0.003 * rate_hz) as usize).collect()
        });
    }
}

#[test]
fn hiss_is_not_the_hit() {
    for (relative_db, delay_seconds) in [(-18.0, 0.5), (-24.0, 0.06), (-30.0, 2.0)] {
        assert_drums_are_found(delay_seconds, |rate_hz, seconds| {
            hiss(relative_db)
                .take((seconds * rate_hz) as usize)
                .collect()
        });
    }
}

#[test]
fn an_earlier_ring_is_neither_the_hit_nor_its_pitch_nor_its_tail() {
    for (earlier, relative_db, delay_seconds) in [
        (tone(75.0, 3.0), -20.0, 0.15),
        (tone(330.0, 6.0), -12.0, 0.4),
        (tone(900.0, 2.0), -8.0, 0.2),
        (tone(120.0, 0.3), -8.0, 0.3),
    ] {
        assert_drums_are_found(delay_seconds, |rate_hz, seconds| {
            earlier.at(rate_hz, relative_db, seconds)
        });
    }
}

#[test]
fn rumble_and_hum_are_neither_the_pitch_nor_the_tail() {
    for (low, relative_db) in [
        (tone(31.0, 3.0), -38.0),
        (tone(18.0, f64::INFINITY), -28.0),
        (tone(42.0, 1.5), -30.0),
        (tone(50.0, f64::INFINITY), -34.0),
    ] {
        assert_drums_are_found(0.0, |rate_hz, seconds| {
            low.at(rate_hz, relative_db, seconds)
        });
    }
}

#[test]
fn a_flam_and_a_swell_are_whole_hits() {
    let stroke = ring(&[partial(200.0, -6.0, 0.15)], 0.5);
    let grace = stroke[..1920].iter().map(|sample| 0.5 * sample);
    let flam = Vec::from_iter(grace.chain(stroke.iter().copied()));
    let swell = noise().take(24_000).enumerate().map(|(index, sample)| {
        let seconds = index as f32 / RATE_HZ as f32;
        sample * (seconds / 0.12).min((30.0 * (0.12 - seconds)).exp())
    });
    for (samples, attack_seconds) in [(flam, 0.042), (swell.collect(), 0.113)] {
        let hit = recording(&samples);
        assert_eq!(Vec::from_iter(hit.notes()), [] as [Note; 0]);
        assert_near(Features::of(&hit).attack_seconds, attack_seconds, 0.004);
    }
}
