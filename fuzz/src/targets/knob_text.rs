//! Text typed into a knob. An input's first two bytes choose the model and the knob.

use batterhead_dsp::kit::Sound;
use batterhead_dsp::model::Model;

use super::{Target, mutate, play};

pub const KNOB_TEXT: Target = Target {
    seeds: || {
        let of_model = |(model_byte, model): (u8, Model)| {
            (0..).zip(model.knobs()).flat_map(move |(knob_byte, knob)| {
                let typed = [knob.min, knob.default, knob.max].map(|value| knob.format(value));
                typed.map(|text| [&[model_byte, knob_byte], text.as_bytes()].concat())
            })
        };
        (0..).zip(Model::all()).flat_map(of_model).collect()
    },
    mutate: |input, random| mutate::bytes(input, b"0123456789.,-+eEk% ", random),
    check: |input| check(input).is_some(),
};

fn check(input: &[u8]) -> Option<()> {
    let (&[model_byte, knob_byte], text) = input.split_first_chunk()?;
    let model = Model::all().nth(model_byte.into())?;
    let knob = model.knobs().get(usize::from(knob_byte))?;
    let value = knob.parse(&String::from_utf8_lossy(text)).ok()?;
    assert!(value.is_finite());

    // A host or the editor takes the nearest value in range.
    let value = knob.value_at(knob.position_of(value));
    let shown = knob.format(value);
    assert_eq!(knob.format(knob.parse(&shown).unwrap()), shown);
    let mut sound = Sound::new(model);
    sound.knobs[usize::from(knob_byte)] = knob.check(value).unwrap();
    play::bare(&sound, play::rate_for(input));
    Some(())
}
