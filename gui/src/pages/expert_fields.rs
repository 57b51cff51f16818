//! The numbers of a drum document that no knob sets, each with a name, a unit and a scale.

use batterhead_dsp::json;
use batterhead_dsp::knob::read_number;
use batterhead_dsp::physical::document::{Field, Range};
use batterhead_dsp::physical::{Document, knobs};

use crate::widgets::Scale;

/// A key's ending, and the unit that it stands for. Longer endings come before their own ends.
const UNITS: [(&str, &str); 18] = [
    ("KgPerM2", "kg/m²"),
    ("KgPerM3", "kg/m³"),
    ("NPerMAlpha", "N/m^α"),
    ("NPerM3", "N/m³"),
    ("NPerM", "N/m"),
    ("SPerM", "s/m"),
    ("M2PerSecond", "m²/s"),
    ("MPerSecond", "m/s"),
    ("MPerS", "m/s"),
    ("PerSecond", "/s"),
    ("Seconds", "s"),
    ("Rad", "rad"),
    ("Hz", "Hz"),
    ("Kg", "kg"),
    ("NM", "N·m"),
    ("M", "m"),
    ("J", "J"),
    ("01", ""),
];

/// A range that is no wider than this many times the usual value is laid out evenly.
const NARROW_RANGE: f64 = 12.0;

pub struct ExpertField {
    /// As files and error messages give it.
    pub path: String,
    pub section: &'static str,
    pub label: String,
    pub value: f64,
    /// Its place in the order of [`Document::for_each_field`].
    place: usize,
    unit: &'static str,
    range: Range,
    default: f64,
}

/// Every field of `base` but those that the knobs are set from.
pub fn list(base: &Document) -> Vec<ExpertField> {
    let mut defaults = Vec::new();
    Document::default().for_each_field(|field| defaults.push((field.path(), *field.value)));
    let mut fields = Vec::new();
    base.clone().for_each_field(|field| {
        let path = field.path();
        let default = defaults.iter().find(|(known, _)| *known == path);
        let default = default.map_or(0.0, |&(_, value)| value);
        fields.push(ExpertField::new(&field, path, fields.len(), default));
    });
    let knobs_of_base = knobs::imported(base);
    fields.retain(|field| knobs::imported(&field.put(base, field.value + 1.0)) == knobs_of_base);
    fields
}

impl ExpertField {
    fn new(field: &Field<'_>, path: String, place: usize, default: f64) -> Self {
        let key = field.key.trim_start_matches("tensionAsymmetry.");
        let mut units = UNITS.iter();
        let with_unit = units.find_map(|&(ending, unit)| Some((key.strip_suffix(ending)?, unit)));
        let (key, unit) = with_unit.unwrap_or((key, ""));
        let mut label = match field.correction {
            Some(index) => format!("Fix {}: ", index + 1),
            None => String::new(),
        };
        for letter in key.chars() {
            match letter {
                _ if label.is_empty() => label.push(letter.to_ascii_uppercase()),
                '.' => label.push(' '),
                'A'..='Z' | '0'..='9' => label.extend([' ', letter.to_ascii_lowercase()]),
                _ => label.push(letter),
            }
        }
        Self {
            path,
            section: field.section,
            label,
            value: *field.value,
            place,
            unit,
            range: field.range,
            default: default.clamp(field.range.min, field.range.max),
        }
    }

    pub fn help(&self) -> String {
        format!(
            "A field of the drum's document, from {} {}",
            self.range, self.unit
        )
    }

    /// `base` with this field changed, and repaired around it.
    pub fn set(&self, base: &Document, value: f64) -> Result<Document, json::Error> {
        let mut document = self.put(base, value);
        document.repair();
        document.validate().map(|()| document)
    }

    fn put(&self, base: &Document, value: f64) -> Document {
        let (mut document, mut places) = (base.clone(), 0..);
        document.for_each_field(|field| {
            if places.next() == Some(self.place) {
                *field.value = value;
            }
        });
        document
    }

    /// The scale is even up to about this size, and logarithmic beyond: ranges span up to twelve
    /// decades, and most start at 0.
    fn knee(&self) -> f64 {
        let span = self.range.max - self.range.min;
        match self.default.abs() {
            _ if self.unit == "rad" => span,
            usual if span <= NARROW_RANGE * usual.max(f64::from(u8::from(self.range.whole))) => {
                span
            }
            0.0 => span * 1e-4,
            usual => usual / 4.0,
        }
    }

    fn warped_ends(&self) -> [f64; 2] {
        [self.range.min, self.range.max].map(|end| (end / self.knee()).asinh())
    }
}

impl Scale for ExpertField {
    fn position_of(&self, value: f64) -> f64 {
        let [start, end] = self.warped_ends();
        ((value / self.knee()).asinh() - start) / (end - start)
    }

    fn value_at(&self, position: f64) -> f64 {
        let [start, end] = self.warped_ends();
        let value = self.knee() * (start + position * (end - start)).sinh();
        let value = if self.range.whole {
            value.round()
        } else {
            value
        };
        value.clamp(self.range.min, self.range.max)
    }

    fn default_value(&self) -> f64 {
        self.default
    }

    fn format(&self, value: f64) -> String {
        let number = match value.abs() {
            0.0 => "0".to_owned(),
            1e-3..1e5 => format!("{value:.3e}").parse().unwrap_or(value).to_string(),
            _ => format!("{value:.1e}"),
        };
        format!("{number} {}", self.unit).trim_end().to_owned()
    }

    fn read(&self, typed: &str) -> Result<f64, String> {
        let number = typed.trim().trim_end_matches(self.unit).trim();
        let Range { min, max, whole } = self.range;
        let is_allowed =
            |value: &f64| (min..=max).contains(value) && (!whole || value.fract() == 0.0);
        let kind = if whole { "a whole number" } else { "a number" };
        (read_number(number).filter(is_allowed))
            .ok_or_else(|| format!("{typed:?} is not {kind} from {}", self.range))
    }

    fn step(&self) -> Option<f64> {
        let next = self.position_of(self.value + 1.0) - self.position_of(self.value);
        self.range.whole.then_some(next)
    }
}
