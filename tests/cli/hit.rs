//! `hit` writes one bare voice.

use batterhead_dsp::model::Model;
use batterhead_measure::level::{peak, residual_db};
use batterhead_measure::pitch::{cents, pitch_hz};

use crate::desk::Desk;

#[test]
fn every_model_writes_a_hit_with_its_whole_tail() {
    let desk = Desk::new();
    for model in Model::all().map(Model::id) {
        let hit = desk.audio_of(&format!("hit {model}"));
        let channels = usize::from(hit.spec.channels);
        // A file is stereo only if its sides differ.
        let differs = |frame: &[f32]| frame[0] != frame[channels - 1];
        assert_eq!(
            hit.samples.chunks(channels).any(differs),
            channels == 2,
            "{model}"
        );
        assert_eq!(hit.spec.sample_rate, 48_000, "{model}");
        let longer = desk.audio_of(&format!("hit {model} --seconds 9")).samples;
        let (sound, rest) = longer.split_at(hit.samples.len());
        assert!(
            peak(sound) > 0.1
                && sound == hit.samples
                && peak(rest) == 0.0
                && longer.len() == 9 * 48_000 * channels,
            "{model}"
        );
    }
}

#[test]
fn knobs_are_set_in_their_own_units_at_any_rate() {
    let desk = Desk::new();
    for rate in [44_100, 96_000] {
        let samples = desk
            .audio_of(&format!(
                "hit mesh --set FREQ=0.2kHz --set tension=1 --seconds 0.5 --rate {rate}"
            ))
            .samples;
        assert!(
            cents(pitch_hz(&samples, f64::from(rate), 150.0..250.0), 200.0).abs() < 5.0,
            "{rate} Hz"
        );
    }
}

#[test]
fn hits_in_any_order_fall_on_their_nearest_samples() {
    let desk = Desk::new();
    let soft = desk.audio_of("hit kick808 --at 0:0.5").samples;
    let both = desk
        .audio_of("hit kick808 --at 2:1 --at 0.010011:0.5")
        .samples;
    // The noise in the click depends on the moment of the hit, and is over within 10 ms.
    assert!(peak(&both[..481]) == 0.0 && both[481..][480..soft.len()] == soft[480..]);
    assert!(peak(&both[96_000..]) > 1.5 * peak(&soft));
}

#[test]
fn a_drum_plays_at_its_own_rate_and_close_to_the_exact_integrator() {
    let desk = Desk::new();
    let [fast, exact] = ["", "--exact"].map(|flag| {
        desk.audio_of(&format!(
            "hit drum.json --at 0:1 --at 0.05:0.6 --seconds 0.2 {flag}"
        ))
    });
    assert_eq!([fast.spec.sample_rate, exact.spec.sample_rate], [44_100; 2]);
    assert!((-140.0..-40.0).contains(&residual_db(&exact.samples, &fast.samples)));
}

#[test]
fn a_pad_file_plays_before_its_level_and_pan() {
    let desk = Desk::new();
    assert!(
        desk.audio_of("hit pad.json").samples
            == desk
                .audio_of("hit hat606 --set decay=0.2 --set tone=0.6")
                .samples
    );
}

#[test]
fn bad_arguments_are_refused_with_what_is_allowed() {
    let desk = Desk::new();
    for (arguments, expected) in [
        ("kick707", ["kick707", "kick808"]),
        ("kit.json", ["kit.json", "a pad or a drum"]),
        ("kick808 --set pitch=1", ["pitch", "tune, decay"]),
        ("physical --set b.tune=9000", ["9000", "300 to 3500 N/m"]),
        ("kick808 --set tune=NaN", ["NaN", "0 to 1"]),
        ("kick808 --set tune", ["tune", "="]),
        ("kick808 --at 0:100", ["0 to 1", "127"]),
        ("kick808 --at -1:1", ["-1", "0 to 600"]),
        ("kick808 --seconds 1e9", ["1e9", "0 to 600"]),
        ("kick808 --seconds 0", ["no sound", "length"]),
        ("kick808 --exact", ["--exact", "physical"]),
    ] {
        desk.refuse(&format!("hit {arguments} -o out.wav"), &expected);
    }
    desk.refuse("hit pad.json -o pad.json", &["an input"]);
}
