//! What the two kinds of voice have in common.

use crate::machines::MachineVoice;
use crate::physical::PhysicalVoice;

pub trait Voice {
    fn render(&mut self, samples: &mut [f32]);
    fn is_sounding(&self) -> bool;
    fn reset(&mut self);
}

macro_rules! voices {
    ($($kind:ty),*) => {$(
        impl Voice for $kind {
            fn render(&mut self, samples: &mut [f32]) {
                <$kind>::render(self, samples);
            }

            fn is_sounding(&self) -> bool {
                <$kind>::is_sounding(self)
            }

            fn reset(&mut self) {
                <$kind>::reset(self);
            }
        }
    )*};
}
voices!(MachineVoice, PhysicalVoice);
