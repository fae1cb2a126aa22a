//! Resource quantities, such as `100m` and `64Mi`.

use serde::de::{Deserialize, Deserializer, Error};

const SUFFIXES: [(&str, f64); 15] = [
    ("m", 1e-3),
    ("Ki", (1u64 << 10) as f64),
    ("Mi", (1u64 << 20) as f64),
    ("Gi", (1u64 << 30) as f64),
    ("Ti", (1u64 << 40) as f64),
    ("Pi", (1u64 << 50) as f64),
    ("Ei", (1u64 << 60) as f64),
    ("n", 1e-9),
    ("u", 1e-6),
    ("k", 1e3),
    ("M", 1e6),
    ("G", 1e9),
    ("T", 1e12),
    ("P", 1e15),
    ("E", 1e18),
];

/// An amount in whole thousandths, so that sums of millicores are exact.
#[derive(Clone, Copy, Debug, Default)]
pub struct Quantity(i64);

impl Quantity {
    pub fn add(&mut self, other: Self) {
        self.0 = self.0.saturating_add(other.0);
    }

    pub fn units(self) -> f64 {
        (self.0 / 1000) as f64 + (self.0 % 1000) as f64 / 1000.0
    }
}

impl<'de> Deserialize<'de> for Quantity {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = <&str>::deserialize(deserializer)?;
        let (number, scale) = SUFFIXES
            .iter()
            .find_map(|&(suffix, scale)| Some((text.strip_suffix(suffix)?, scale)))
            .unwrap_or((text, 1.0));
        let number: f64 = number.parse().map_err(D::Error::custom)?;
        Ok(Self((number * scale * 1000.0).round() as i64))
    }
}
