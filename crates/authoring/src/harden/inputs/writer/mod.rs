//! Writes a new input of a shape, which keeps to the facts unless its plan is to try one of them.

mod pairs;

use std::collections::HashSet;
use std::fmt::Write;

use fastrand::Rng;

use super::facts::{Facts, Known, Order, Rule};
use super::plan::{MOST_VOLUME, Plan, Probe};
use super::shape::{Field, Item, Kind, Row, Shape, Size, Slot};
use super::styles::{Spelling, Style, arrange};

const MOST_ECHOES: usize = 64;
/// Far beyond any number that is read, and small enough to add to.
const UNBOUNDED: i128 = 1 << 100;

/// The text, and how many numbers and letters it has. `None` if the facts leave no such input.
pub fn write(shape: &Shape, facts: &Facts, plan: &Plan, rng: &mut Rng) -> Option<(String, f64)> {
    let mut facts = facts.clone();
    if let Some(Probe::Breaking(slot, rule)) = plan.probe {
        facts.0[slot].rules.retain(|own| *own != rule);
    }
    let is_count = counts(shape, &facts);
    let aims = plan.aims(rng, shape, &facts, &is_count)?;
    let slots = shape.kinds.len();
    let mut writer = Writer {
        shape,
        facts: &facts.0,
        plan,
        rng,
        is_count,
        aims,
        values: vec![None; slots],
        series: vec![Series::default(); slots],
        earlier: Vec::new(),
        is_repeating: false,
        has_probed: false,
        volume: 0,
        text: String::new(),
    };
    shape.items.iter().try_for_each(|item| writer.item(item))?;
    // A list may be empty, or a table lack the kind of row. Whether a rule is broken shows when the text is read.
    (writer.has_probed || matches!(plan.probe, None | Some(Probe::Breaking(..)))).then_some(())?;
    writer.text.extend(shape.terminator.iter().map(|line| format!("{line}\n")));
    Some((writer.text, writer.volume as f64))
}

/// With the number of vertices of a connected graph, as its edges must grow with it.
pub fn counts(shape: &Shape, facts: &Facts) -> Vec<bool> {
    let mut is_count = shape.counts();
    for rule in facts.0.iter().flat_map(|known| &known.rules) {
        if let Rule::Connects(slot) = rule {
            is_count[*slot] = true;
        }
    }
    is_count
}

struct Writer<'a> {
    shape: &'a Shape,
    facts: &'a [Known],
    plan: &'a Plan,
    rng: &'a mut Rng,
    is_count: Vec<bool>,
    aims: Vec<i128>,
    /// Of the single whole numbers before this place, in its row, its case and above the cases.
    values: Vec<Option<i128>>,
    series: Vec<Series>,
    earlier: Vec<i128>,
    /// Within one of several cases or rows, whose counts should differ.
    is_repeating: bool,
    has_probed: bool,
    volume: usize,
    text: String,
}

/// What is chosen for a list or a column as a whole. A single value is a series of one.
#[derive(Clone, Default)]
struct Series {
    style: Option<Style>,
    numbers: Vec<i128>,
    /// They were drawn together with another column, or hold a probe.
    are_final: bool,
    spelling: Spelling,
    /// The characters that are there once, each with the place of its word.
    marks: Vec<(usize, char)>,
    words: HashSet<Vec<char>>,
    written: usize,
}

impl Writer<'_> {
    fn item(&mut self, item: &Item) -> Option<()> {
        match item {
            Item::Line(fields) => self.line(None, fields, false),
            Item::Table(size, forms) => {
                let count = self.size(*size)?;
                forms.iter().flat_map(Row::columns).for_each(|slot| self.open(slot, count));
                if let Some(pair) = self.shape.pair_in(forms) {
                    self.draw_pairs(pair, count)?;
                }
                let mut chances = Vec::from_iter(forms);
                if !self.plan.is_plain {
                    chances
                        .extend(vec![self.rng.choice(forms)?; [0, 0, 1, 8][self.rng.usize(..4)]]);
                }
                let is_probed =
                    |form: &&Row| form.columns().any(|slot| self.plan.probed() == Some(slot));
                if let Some(form) = forms.iter().find(is_probed).filter(|_| forms.len() > 1) {
                    chances.extend(vec![form; forms.len()]);
                    // Not all its values are written, and the one that is probed must be.
                    form.columns().for_each(|slot| self.series[slot].numbers.reverse());
                }
                self.repeat(count, |own| {
                    let form = chances[own.rng.usize(..chances.len())];
                    own.line(form.tag.as_deref(), &form.fields, true)
                })
            }
            Item::Cases(size, body) => {
                let count = self.size(*size)?;
                self.repeat(count, |own| body.iter().try_for_each(|item| own.item(item)))
            }
        }
    }

    fn repeat(&mut self, count: usize, once: impl Fn(&mut Self) -> Option<()>) -> Option<()> {
        let (outer, was_repeating) = (self.values.clone(), self.is_repeating);
        self.is_repeating = count > 1 && self.rng.u8(..4) > 0;
        for _ in 0..count {
            once(self)?;
            self.values.clone_from(&outer);
        }
        self.is_repeating = was_repeating;
        Some(())
    }

    fn line(&mut self, tag: Option<&str>, fields: &[Field], is_row: bool) -> Option<()> {
        let start = self.text.len();
        self.text.extend(tag.into_iter().flat_map(|tag| [tag, " "]));
        for field in fields {
            match *field {
                Field::One(slot) => {
                    if !is_row {
                        self.open(slot, 1);
                    }
                    let value = self.value(slot, is_row)?;
                    self.values[slot] = value.filter(|_| self.shape.is_integer(slot));
                }
                Field::List(size, slot) => {
                    let count = self.size(size)?;
                    self.open(slot, count);
                    (0..count).try_for_each(|_| self.value(slot, true).map(drop))?;
                }
            }
        }
        self.text.truncate(start.max(self.text.len().saturating_sub(1)));
        self.text.push('\n');
        self.spend(usize::from(fields.is_empty()))
    }

    fn spend(&mut self, volume: usize) -> Option<()> {
        self.volume += volume;
        (self.volume as f64 <= MOST_VOLUME).then_some(())
    }

    fn size(&mut self, size: Size) -> Option<usize> {
        let count = match size {
            Size::Free(slot) => {
                self.has_probed |= self.plan.probed() == Some(slot);
                self.aim(slot).try_into().ok()
            }
            _ => size.given(|slot| self.values[slot]),
        };
        count.filter(|count| *count as f64 <= MOST_VOLUME)
    }

    fn aim(&mut self, slot: Slot) -> i128 {
        let (aim, least) = (self.aims[slot], self.facts[slot].range.map_or(1, |it| it.0));
        let varies = self.is_repeating && self.plan.probe.is_none() && self.rng.bool();
        if varies { self.rng.i128(least.min(aim)..=aim) } else { aim }
    }

    /// What the rules allow, by the values that are known at this place.
    fn allowed(&self, slot: Slot, place: Option<usize>) -> (i128, i128) {
        let (mut low, mut high) = (-UNBOUNDED, UNBOUNDED);
        for rule in &self.facts[slot].rules {
            let Rule::Is(order, other) = rule else { continue };
            match (order, other.value(&self.values, place)) {
                (Order::Below, Some(other)) => high = high.min(other - 1),
                (Order::AtMost, Some(other)) => high = high.min(other),
                (Order::Above, Some(other)) => low = low.max(other + 1),
                (Order::AtLeast, Some(other)) => low = low.max(other),
                _ => {}
            }
        }
        (low.min(high), high)
    }

    /// The values that were seen, as far as the rules allow them; else the nearest that they do.
    fn range(&self, slot: Slot, place: Option<usize>) -> (i128, i128) {
        let ((least, most), (low, high)) =
            (self.facts[slot].range.unwrap_or((1, 1)), self.allowed(slot, place));
        (least.clamp(low, high), most.clamp(low, high))
    }

    fn open(&mut self, slot: Slot, count: usize) {
        let (known, plan) = (&self.facts[slot], self.plan);
        let mut series = Series::default();
        if let Kind::Word { .. } = self.shape.kinds[slot] {
            let is_mark = |letter: &char| known.has(Rule::Once(*letter));
            let (marks, letters): (Vec<_>, Vec<_>) =
                known.alphabet.iter().copied().partition(is_mark);
            series.marks =
                marks.into_iter().map(|it| (self.rng.usize(..count.max(1)), it)).collect();
            series.spelling = match plan.is_plain || known.has(Rule::Distinct) && known.is_series {
                true => Spelling::even(letters),
                false => Spelling::random(self.rng, letters, known.usual_letter),
            };
            self.series[slot] = series;
            return;
        }
        let mut style = plan.style.unwrap_or_else(|| Style::random(self.rng));
        let is_ceiling =
            || self.facts.iter().any(|it| it.is_series && it.ceilings().any(|it| it.0 == slot));
        if !plan.is_plain && is_ceiling() && self.rng.u8(..4) > 0 {
            // Such as the number of vertices, which should suit the number of edges.
            style = if plan.scale == i128::MAX { Style::High(0) } else { Style::Small(plan.scale) };
        }
        let (range, is_distinct) = (self.range(slot, None), count > 1 && known.has(Rule::Distinct));
        let may_differ =
            !plan.is_plain && count as i128 <= range.1 - range.0 && self.rng.u8(..8) == 0;
        let mut numbers = match is_distinct || may_differ {
            true => style.distinct(self.rng, range, count),
            false => (0..count).map(|_| style.draw(self.rng, range, &self.earlier)).collect(),
        };
        if !plan.is_plain {
            arrange(self.rng, &mut numbers, is_distinct);
        }
        if let Some(value) = plan.forced(slot).filter(|it| !numbers.contains(it)) {
            numbers.last_mut().into_iter().for_each(|last| *last = value);
        }
        if let (Some(Probe::Breaking(own, Rule::Distinct)), [first, second, ..]) =
            (&plan.probe, &mut numbers[..])
            && *own == slot
        {
            *second = *first;
        }
        // Both hold where no two values have been seen together.
        match (known.has(Rule::Rising), known.has(Rule::Falling)) {
            (true, true) if known.is_series && count > 0 => {
                numbers = vec![numbers[count - 1]; count]
            }
            (true, _) => numbers.sort_unstable(),
            (_, true) => numbers.sort_unstable_by(|a, b| b.cmp(a)),
            _ => {}
        }
        self.series[slot] = Series { style: Some(style), numbers, ..series };
    }

    /// The inner value is that of a number.
    fn value(&mut self, slot: Slot, is_in_series: bool) -> Option<Option<i128>> {
        self.series[slot].written += 1;
        let places = match self.shape.kinds[slot] {
            Kind::Number { places } => places,
            Kind::Word { length } => return self.word(slot, length).map(|()| None),
            Kind::Length => return None,
        };
        let value = self.number(slot, is_in_series.then_some(self.series[slot].written));
        self.has_probed |=
            self.plan.probed() == Some(slot) && self.plan.forced(slot) == Some(value);
        if self.earlier.len() < MOST_ECHOES {
            self.earlier.push(value);
        }
        let _ = match (i64::try_from(value), places as usize) {
            (Ok(short), 0) => write!(self.text, "{short} "),
            (_, 0) => write!(self.text, "{value} "),
            (_, width) => {
                let (sign, size, unit) =
                    (if value < 0 { "-" } else { "" }, value.abs(), 10i128.pow(places));
                write!(self.text, "{sign}{}.{:0width$} ", size / unit, size % unit)
            }
        };
        self.spend(1).map(|()| Some(value))
    }

    fn number(&mut self, slot: Slot, place: Option<usize>) -> i128 {
        let series = &self.series[slot];
        let (drawn, style) =
            (series.numbers[series.written - 1], series.style.unwrap_or(Style::Uniform));
        if let Some(Probe::Breaking(own, Rule::Is(order, other))) = self.plan.probe
            && own == slot
            && !self.has_probed
            && (series.written == series.numbers.len() || self.rng.bool())
            && let Some(other) = other.value(&self.values, place)
        {
            self.has_probed = true;
            return order.breach(other);
        } else if series.are_final || self.plan.forced(slot) == Some(drawn) {
            return drawn;
        } else if self.is_count[slot] {
            let ((low, high), aim) = (self.allowed(slot, place), self.aim(slot));
            return self.suited_to_graph(slot, aim.clamp(low, high));
        }
        let is_allowed = |own: &Self, value| {
            own.facts[slot].rules.iter().all(|rule| match rule {
                Rule::Is(order, other) => {
                    other.value(&own.values, place).is_none_or(|it| order.holds(value, it))
                }
                _ => true,
            })
        };
        if is_allowed(self, drawn) {
            return drawn;
        }
        let (low, high) = self.range(slot, place);
        let again = style.draw(self.rng, (low, high), &self.earlier);
        let near = [again, again + 1, again - 1].into_iter();
        near.filter(|it| (low..=high).contains(it))
            .find(|it| is_allowed(self, *it))
            .unwrap_or(again)
    }

    fn word(&mut self, slot: Slot, length: Size) -> Option<()> {
        let known = &self.facts[slot];
        let is_distinct = known.has(Rule::Distinct) && known.is_series;
        let mut word = Vec::new();
        for _ in 0..20 {
            word = match known.has(Rule::Listed) {
                true => self.rng.choice(&known.words)?.chars().collect(),
                false => {
                    let length = self.size(length).filter(|length| *length > 0)?;
                    self.series[slot].spelling.word(self.rng, length)
                }
            };
            if !is_distinct || self.series[slot].words.insert(word.clone()) {
                break;
            }
        }
        let series = &self.series[slot];
        let marks = series.marks.iter().filter(|(place, _)| place + 1 == series.written);
        let mut marks =
            Vec::from_iter(marks.map(|(_, mark)| *mark).filter(|_| !known.has(Rule::Listed)));
        if let Some(Probe::Spelling(own, letter)) = self.plan.probe {
            marks.extend((own == slot).then_some(letter));
            self.has_probed |= own == slot;
        }
        let places = Style::Uniform.distinct(self.rng, (0, word.len() as i128 - 1), marks.len());
        for (place, mark) in places.into_iter().zip(marks) {
            *word.get_mut(place as usize)? = mark;
        }
        self.text.extend(word.iter().chain([&' ']));
        self.spend(word.len())
    }
}
