//! What a new input is to be like, and how large each of its parts.

use fastrand::Rng;

use super::facts::{Facts, Rule};
use super::shape::{Item, Shape, Slot};
use super::styles::Style;

/// No input is written with more numbers and letters.
pub const MOST_VOLUME: f64 = 1.1e6;
const MOST_CASES: i128 = 100;

#[derive(Clone)]
pub struct Plan {
    /// What no count exceeds, unless it must.
    pub scale: i128,
    pub volume: f64,
    /// For all numbers, in place of one for each slot.
    pub style: Option<Style>,
    /// Values are drawn evenly, and nothing is made equal or sorted for variety.
    pub is_plain: bool,
    /// Counts may go a little past those that were seen.
    pub is_daring: bool,
    pub probe: Option<Probe>,
}

/// Something new, to see whether the validator allows it.
#[derive(Clone, Debug)]
pub enum Probe {
    Breaking(Slot, Rule),
    /// Each slot has its value, in a series once.
    Reaching(Vec<(Slot, i128)>),
    Spelling(Slot, char),
}

impl Plan {
    /// Small counts and small numbers, which are the likeliest to be valid.
    pub const MODEST: Self = Self {
        scale: 6,
        volume: MOST_VOLUME,
        style: Some(Style::Small(9)),
        is_plain: true,
        is_daring: false,
        probe: None,
    };

    pub fn varied(rng: &mut Rng, scale: i128) -> Self {
        let style = (rng.u8(..3) == 0).then(|| Style::random(rng));
        Self { scale, style, is_plain: false, ..Self::MODEST }
    }

    /// The slot whose value is new.
    pub fn probed(&self) -> Option<Slot> {
        match self.probe.as_ref()? {
            Probe::Breaking(slot, _) | Probe::Spelling(slot, _) => Some(*slot),
            Probe::Reaching(values) => Some(values.first()?.0),
        }
    }

    pub fn forced(&self, slot: Slot) -> Option<i128> {
        let Some(Probe::Reaching(values)) = &self.probe else { return None };
        values.iter().find(|(own, _)| *own == slot).map(|(_, value)| *value)
    }

    /// For each slot that `is_count`, the value to aim at. `None` if the input would be too large.
    pub fn aims(
        &self,
        rng: &mut Rng,
        shape: &Shape,
        facts: &Facts,
        is_count: &[bool],
    ) -> Option<Vec<i128>> {
        let cases = shape
            .items
            .iter()
            .find_map(|it| if let Item::Cases(size, _) = it { size.slot() } else { None });
        let (mut aims, mut least) = (vec![0; is_count.len()], vec![0; is_count.len()]);
        let mut free = Vec::new();
        for slot in (0..is_count.len()).filter(|slot| is_count[*slot]) {
            let (mut low, mut high) = facts.0[slot].range.unwrap_or((1, 1));
            if self.is_daring {
                high += 3;
            }
            // A probe needs something to look at.
            if self.probe.is_some() {
                low = low.max(high.min(1));
            }
            let is_largest = self.scale == i128::MAX;
            let scale = match cases == Some(slot) && !self.is_plain {
                true if rng.u8(..3) == 0 => 1,
                true => self.scale.max(MOST_CASES),
                false => self.scale,
            };
            let top = high
                .min(scale.max(low + i128::from(self.is_daring) * 3))
                .min(MOST_VOLUME as i128)
                .max(low);
            least[slot] = low;
            aims[slot] = self.forced(slot).unwrap_or_else(|| match rng.u8(..10) {
                0 if !self.is_plain => low,
                1..=3 => top,
                4..=8 if is_largest => top,
                _ if is_largest && self.is_plain => top,
                _ => rng.i128(low.max(top / 3)..=top),
            });
            free.extend(self.forced(slot).is_none().then_some(slot));
        }
        // The last of them stays at its aim for as long as it can.
        rng.shuffle(&mut free);
        let is_even = !self.is_plain && rng.u8(..4) == 0;
        if self.is_plain || rng.u8(..4) > 0 {
            // One case that is as large as can be finds more than many small ones.
            free.sort_by_key(|slot| cases != Some(*slot));
        }
        while shape.volume(&aims) > self.volume {
            free.retain(|slot| aims[*slot] > least[*slot]);
            let largest = free.iter().max_by_key(|slot| aims[**slot]);
            let slot = *largest.filter(|_| is_even).or(free.first())?;
            aims[slot] = least[slot].max(aims[slot] * 3 / 4);
        }
        Some(aims)
    }
}
