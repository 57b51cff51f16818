//! The plugin's saved state, spelled out from the host's side so that a change of format fails.

use anyhow::{Context, Result};
use batterhead_dsp::engine::Settings;
use batterhead_dsp::kit::Kit;
use serde_json::{Value, json};

use crate::Variant;

/// CLAP's stream has the JSON's length in front of it.
const LENGTH_BYTES: usize = size_of::<u64>();

/// A saved instance: parameters under `params`, and the rest as text under `fields.instrument`.
#[derive(Clone, Debug, PartialEq)]
pub struct State(pub Value);

impl State {
    /// What the first release saved of an instance with an imported drum, the Roland map, a
    /// channel filter and moved knobs. Every later release must load it.
    pub fn fixture() -> Self {
        let text = include_str!("../../plugin/tests/fixtures/state-v1.json");
        Self(serde_json::from_str(text).expect("the fixture is JSON"))
    }

    /// A state that holds a kit and settings, and leaves the parameters to follow the kit.
    pub fn new(kit: &Kit, settings: Settings) -> Result<Self> {
        let instrument = json!({ "version": 2, "settings": settings, "kit": kit.to_value()? });
        let fields = json!({ "instrument": instrument.to_string() });
        Ok(Self(json!({ "params": {}, "fields": fields })))
    }

    pub(crate) fn from_clap(bytes: &[u8]) -> Result<Self> {
        let text = bytes.get(LENGTH_BYTES..).context("the state is empty")?;
        Ok(Self(serde_json::from_slice(text)?))
    }

    /// The bytes of a CLAP state stream.
    pub fn to_clap(&self) -> Vec<u8> {
        let text = self.0.to_string();
        [&(text.len() as u64).to_le_bytes(), text.as_bytes()].concat()
    }

    /// The bytes of a VST3 state stream.
    pub fn to_vst3(&self) -> Vec<u8> {
        self.0.to_string().into_bytes()
    }

    /// A `.vstpreset` file for one of the plugins: a header, the state, and a list of that one chunk.
    pub fn to_vst3_preset(&self, variant: Variant) -> Vec<u8> {
        const HEADER_BYTES: u64 = 48;
        let class_id = format!("{:032X}", variant.vst3_class_id());
        let text = self.to_vst3();
        let text_bytes = text.len() as u64;
        let parts: [&[u8]; _] = [
            b"VST3",
            &1_u32.to_le_bytes(),
            class_id.as_bytes(),
            &(HEADER_BYTES + text_bytes).to_le_bytes(),
            &text,
            b"List",
            &1_u32.to_le_bytes(),
            b"Comp",
            &HEADER_BYTES.to_le_bytes(),
            &text_bytes.to_le_bytes(),
        ];
        parts.concat()
    }
}
