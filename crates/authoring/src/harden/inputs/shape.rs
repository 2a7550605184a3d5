//! A guess at the format of a problem's inputs: which lines there are, and which numbers count what.

/// A place in the format, such as "the first number" or "the items of the list in line 2".
pub type Slot = usize;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shape {
    pub items: Vec<Item>,
    /// By slot.
    pub kinds: Vec<Kind>,
    /// The line that ends every input.
    pub terminator: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// Its value is kept as a whole number of its last decimal place.
    Number {
        places: u32,
    },
    Word {
        length: Size,
    },
    /// A size that the input does not state.
    Length,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Size {
    /// `factor` times an earlier number, plus `delta`.
    Stated {
        slot: Slot,
        factor: i128,
        delta: i128,
    },
    /// As far as the word, the line or the input goes.
    Free(Slot),
    Fixed(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    Line(Vec<Field>),
    Table(Size, Vec<Row>),
    Cases(Size, Vec<Item>),
}

/// One of the forms that the lines of a table take.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// The first token, where that tells the forms apart, as in a list of commands.
    pub tag: Option<String>,
    pub fields: Vec<Field>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Field {
    One(Slot),
    List(Size, Slot),
}

impl Size {
    pub fn slot(self) -> Option<Slot> {
        match self {
            Self::Stated { slot, .. } | Self::Free(slot) => Some(slot),
            Self::Fixed(_) => None,
        }
    }

    /// `None` if it is negative, or `value` does not know its slot.
    pub fn given(self, value: impl Fn(Slot) -> Option<i128>) -> Option<usize> {
        match self {
            Self::Stated { slot, factor, delta } => (value(slot)? * factor + delta).try_into().ok(),
            Self::Free(slot) => value(slot)?.try_into().ok(),
            Self::Fixed(size) => Some(size),
        }
    }
}

impl Row {
    /// The slots that have one value in each row.
    pub fn columns(&self) -> impl Iterator<Item = Slot> {
        self.fields
            .iter()
            .filter_map(|it| if let Field::One(slot) = it { Some(*slot) } else { None })
    }
}

impl Shape {
    /// With those within cases.
    pub fn all_items(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().flat_map(|item| {
            let inner = if let Item::Cases(_, body) = item { &body[..] } else { &[] };
            [item].into_iter().chain(inner)
        })
    }

    pub fn is_integer(&self, slot: Slot) -> bool {
        self.kinds[slot] == Kind::Number { places: 0 }
    }

    /// By slot, whether the input grows with its value.
    pub fn counts(&self) -> Vec<bool> {
        let of_list = |it: &Field| if let Field::List(size, _) = it { Some(*size) } else { None };
        let mut sizes = Vec::new();
        for item in self.all_items() {
            match item {
                Item::Line(fields) => sizes.extend(fields.iter().filter_map(of_list)),
                Item::Table(size, rows) => {
                    sizes.push(*size);
                    sizes.extend(rows.iter().flat_map(|row| &row.fields).filter_map(of_list));
                }
                Item::Cases(size, _) => sizes.push(*size),
            }
        }
        let of_word = |it: &Kind| if let Kind::Word { length } = it { Some(*length) } else { None };
        sizes.extend(self.kinds.iter().filter_map(of_word));
        Vec::from_iter(
            (0..self.kinds.len()).map(|slot| sizes.iter().any(|it| it.slot() == Some(slot))),
        )
    }

    /// The first two columns of a table, if they could be the ends of edges or the coordinates of points.
    pub fn pair_in(&self, rows: &[Row]) -> Option<[Slot; 2]> {
        let [Row { tag: None, fields }] = rows else { return None };
        let [Field::One(a), Field::One(b), ..] = fields[..] else { return None };
        (self.is_integer(a) && self.is_integer(b)).then_some([a, b])
    }

    /// About how many numbers and letters an input has, with these values in the slots that count.
    pub fn volume(&self, values: &[i128]) -> f64 {
        self.items.iter().map(|item| self.volume_of(item, values)).sum()
    }

    fn volume_of(&self, item: &Item, values: &[i128]) -> f64 {
        let size = |size: Size| size.given(|slot| Some(values[slot])).unwrap_or(0) as f64;
        let of_value = |slot: Slot| match self.kinds[slot] {
            Kind::Word { length } => size(length).max(1.0),
            _ => 1.0,
        };
        let of_field = |field: &Field| match *field {
            Field::One(slot) => of_value(slot),
            Field::List(count, slot) => size(count) * of_value(slot),
        };
        let of_line = |fields: &[Field]| fields.iter().map(of_field).sum::<f64>().max(1.0);
        match item {
            Item::Line(fields) => of_line(fields),
            Item::Table(count, rows) => {
                size(*count) * rows.iter().map(|row| of_line(&row.fields)).fold(0.0, f64::max)
            }
            Item::Cases(count, body) => {
                size(*count) * body.iter().map(|it| self.volume_of(it, values)).sum::<f64>()
            }
        }
    }
}

/// The value of a number in its plain spelling, as a whole number of the last of so many decimal places.
pub fn number(token: &str, places: u32) -> Option<i128> {
    const MOST_DIGITS: usize = 24;
    let (whole, fraction) = token.split_once('.').filter(|_| places > 0).unwrap_or((token, ""));
    let digits = whole.strip_prefix('-').unwrap_or(whole);
    let is_plain = (digits == "0" || digits.starts_with(|it| matches!(it, '1'..='9')))
        && digits.len() + places as usize <= MOST_DIGITS
        && fraction.bytes().all(|it| it.is_ascii_digit());
    match places as usize {
        _ if !is_plain => None,
        0 => whole.parse().ok(),
        places => format!("{whole}{fraction:0<places$.places$}").parse().ok(),
    }
}

pub fn lines_of(text: &str) -> Vec<Vec<&str>> {
    text.lines().map(|line| line.split_ascii_whitespace().collect()).collect()
}
