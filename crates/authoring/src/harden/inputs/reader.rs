//! Reads an input by a shape, and tells the facts what it finds.

use super::facts::Facts;
use super::shape::{Field, Item, Kind, Row, Shape, Size, Slot, lines_of, number};

pub fn fits(shape: &Shape, lines: &[Vec<&str>]) -> bool {
    read(shape, lines, None).is_some()
}

/// Takes a valid input into account. Returns whether it has that shape; if not, the facts stay as they were.
pub fn learn_from(shape: &Shape, facts: &mut Facts, text: &str) -> bool {
    let mut wiser = facts.clone();
    read(shape, &lines_of(text), Some(&mut wiser)).map(|()| *facts = wiser).is_some()
}

fn read(shape: &Shape, mut lines: &[Vec<&str>], facts: Option<&mut Facts>) -> Option<()> {
    if let Some(terminator) = &shape.terminator {
        lines = lines.split_last().filter(|(last, _)| last.join(" ") == *terminator)?.1;
    }
    let slots = shape.kinds.len();
    let mut reader =
        Reader { shape, lines, facts, values: vec![None; slots], series: vec![Vec::new(); slots] };
    shape.items.iter().try_for_each(|item| reader.item(item))?;
    reader.lines.is_empty().then_some(())
}

struct Reader<'a> {
    shape: &'a Shape,
    /// Those that are left.
    lines: &'a [Vec<&'a str>],
    facts: Option<&'a mut Facts>,
    /// Of the single whole numbers before this place, in its row, its case and above the cases.
    values: Vec<Option<i128>>,
    /// By slot, the list or column so far.
    series: Vec<Vec<&'a str>>,
}

impl<'a> Reader<'a> {
    fn item(&mut self, item: &Item) -> Option<()> {
        match item {
            Item::Line(fields) => {
                let line = self.lines.split_off_first()?;
                self.fields(fields, line, false)?;
            }
            Item::Table(size, rows) => {
                self.repeat(*size, |own| own.row(rows))?;
                if let (Some(facts), Some(pair)) = (&mut self.facts, self.shape.pair_in(rows)) {
                    let [a, b] =
                        pair.map(|slot| self.series[slot].iter().filter_map(|it| number(it, 0)));
                    facts.see_pairs(pair[0], &Vec::from_iter(a.zip(b)), &self.values);
                }
                rows.iter().flat_map(Row::columns).for_each(|slot| self.end_series(slot));
            }
            Item::Cases(size, body) => {
                self.repeat(*size, |own| body.iter().try_for_each(|item| own.item(item)))?;
            }
        }
        Some(())
    }

    fn repeat(&mut self, size: Size, once: impl Fn(&mut Self) -> Option<()>) -> Option<()> {
        let stated = if let Size::Free(_) = size { None } else { Some(self.size(size, 0)?) };
        let (outer, mut count) = (self.values.clone(), 0);
        while stated.map_or(!self.lines.is_empty(), |stated| count < stated) {
            let before = self.lines.len();
            once(self).filter(|()| self.lines.len() < before)?;
            self.values.clone_from(&outer);
            count += 1;
        }
        self.size(size, count).map(drop)
    }

    fn row(&mut self, forms: &[Row]) -> Option<()> {
        let line = self.lines.split_off_first()?;
        let is_its = |form: &&Row| form.tag.as_deref().is_none_or(|tag| line.first() == Some(&tag));
        let form = forms.iter().find(is_its)?;
        self.fields(&form.fields, &line[usize::from(form.tag.is_some())..], true)
    }

    fn fields(&mut self, fields: &[Field], mut tokens: &[&'a str], is_row: bool) -> Option<()> {
        for field in fields {
            match *field {
                Field::One(slot) => {
                    let value = self.value(slot, tokens.split_off_first()?, is_row)?;
                    self.values[slot] = value.filter(|_| self.shape.is_integer(slot));
                    if !is_row {
                        self.end_series(slot);
                    }
                }
                Field::List(size, slot) => {
                    let items = tokens.split_off(..self.size(size, tokens.len())?)?;
                    items.iter().try_for_each(|token| self.value(slot, token, true).map(drop))?;
                    self.end_series(slot);
                }
            }
        }
        tokens.is_empty().then_some(())
    }

    /// The inner value is that of a number.
    fn value(&mut self, slot: Slot, token: &'a str, is_in_series: bool) -> Option<Option<i128>> {
        self.series[slot].push(token);
        let value = match self.shape.kinds[slot] {
            Kind::Number { places } => number(token, places)?,
            Kind::Word { length } => {
                let found = token.chars().count();
                return (self.size(length, found)? == found).then_some(None);
            }
            Kind::Length => return None,
        };
        if let Some(facts) = &mut self.facts {
            facts.widen(slot, value);
            if self.shape.is_integer(slot) {
                let place = is_in_series.then_some(self.series[slot].len());
                facts.compare(slot, value, &self.values, place);
            }
        }
        Some(Some(value))
    }

    /// `found` stands where the input states none.
    fn size(&mut self, size: Size, found: usize) -> Option<usize> {
        let Size::Free(slot) = size else { return size.given(|slot| self.values[slot]) };
        self.facts.iter_mut().for_each(|facts| facts.widen(slot, found as i128));
        Some(found)
    }

    fn end_series(&mut self, slot: Slot) {
        let tokens = std::mem::take(&mut self.series[slot]);
        self.facts.iter_mut().for_each(|it| it.see_series(slot, self.shape.kinds[slot], &tokens));
    }
}
