//! The state of the MIDI controllers that shape a hit.

/// The hi-hat pedal, which rises as it closes.
const PEDAL_CC: usize = 4;

/// The last value of each controller. All start at 0: pedal open, stick where the pad puts it.
pub(super) struct Controllers([u8; 128]);

impl Default for Controllers {
    fn default() -> Self {
        Self([0; 128])
    }
}

impl Controllers {
    pub fn set(&mut self, number: u8, value: u8) {
        if let Some(place) = self.0.get_mut(usize::from(number)).filter(|_| value <= 127) {
            *place = value;
        }
    }

    /// From 0, open, to 1 at or beyond the closed point.
    pub fn pedal_closure(&self, closed_point: u8) -> f32 {
        (f32::from(self.0[PEDAL_CC]) / f32::from(closed_point)).min(1.0)
    }

    /// A controller's value, from 0 to 1.
    pub fn share(&self, number: u8) -> f64 {
        self.0
            .get(usize::from(number))
            .map_or(0.0, |&value| f64::from(value) / 127.0)
    }
}
