//! Finds the shapes that fit some inputs, the simplest first.

use std::collections::{BTreeMap, BTreeSet};

use judge_model::Cancel;

use super::reader::fits;
use super::shape::{Field, Item, Kind, Row, Shape, Size, Slot, lines_of, number};

const MOST_SHAPES: usize = 16;
const MOST_STEPS: usize = 1500;
/// In tokens that are looked at.
const MOST_WORK: usize = 600_000;
const MOST_ITEMS: usize = 12;
const MOST_FIELDS: usize = 8;
const MOST_ROWS: usize = 20;
const MOST_TAGS: usize = 8;
const TERMINATORS: [&str; 9] = ["0", "-1", "0.0", "#", ".", "*", "END", "end", "EOF"];
/// What an unstated size adds to the cost of a shape. A field adds 2.
const UNSTATED: u32 = 9;

type Tokens<'a> = &'a [&'a str];
/// The whole numbers that have been read, each with its value in every example or row.
type Numbers = Vec<(Slot, Vec<i128>)>;

/// A shape for the first lines of every example.
#[derive(Clone, Default)]
struct Start {
    shape: Shape,
    /// Of each example, the next line.
    next: Vec<usize>,
    numbers: Numbers,
    /// How many cases there are, and the item at which the first begins.
    cases: Option<(Size, usize)>,
    is_whole: bool,
    cost: u32,
}

/// Fields for the first tokens of some lines.
#[derive(Clone)]
struct Fields {
    fields: Vec<Field>,
    kinds: Vec<Kind>,
    numbers: Numbers,
    cost: u32,
}

/// Each with its cost, which is lower the more of the input it explains.
pub fn shapes(examples: &[&str], cancel: &Cancel) -> Vec<(u32, Shape)> {
    let texts = Vec::from_iter(examples.iter().map(|text| lines_of(text)));
    let blank = Start { next: vec![0; texts.len()], ..Start::default() };
    let mut waiting = BTreeMap::from([((0, 0), blank.clone())]);
    let last = texts.first().and_then(|lines| lines.last()).filter(|it| it.len() <= MOST_FIELDS);
    let last = last.filter(|line| line.iter().all(|token| TERMINATORS.contains(token)));
    if let Some(last) = last.filter(|it| texts.iter().all(|lines| lines.last() == Some(it))) {
        let shape = Shape { terminator: Some(last.join(" ")), ..Shape::default() };
        waiting.insert((1, 0), Start { shape, cost: 1, ..blank });
    }
    let (mut found, mut work, mut serial) = (Vec::new(), 0, 0);
    for _ in 0..MOST_STEPS {
        let Some((_, start)) = waiting.pop_first() else { break };
        if start.is_whole {
            work += texts.iter().flatten().map(Vec::len).sum::<usize>();
            if texts.iter().all(|lines| fits(&start.shape, lines)) {
                found.push((start.cost, start.shape));
            }
        } else {
            let cut = usize::from(start.shape.terminator.is_some());
            let texts = Vec::from_iter(texts.iter().map(|lines| &lines[..lines.len() - cut]));
            for next in start.steps(&texts, &mut work) {
                serial += 1;
                waiting.insert((next.cost, serial), next);
            }
        }
        if found.len() == MOST_SHAPES || work > MOST_WORK || cancel.is_cancelled() {
            break;
        }
    }
    found
}

impl Start {
    fn steps(&self, texts: &[&[Vec<&str>]], work: &mut usize) -> Vec<Self> {
        let rest = Vec::from_iter(texts.iter().zip(&self.next).map(|(lines, at)| &lines[*at..]));
        let mut steps = Vec::from_iter(self.ended(rest.iter().all(|lines| lines.is_empty())));
        if self.shape.items.len() == MOST_ITEMS {
            return steps;
        }
        let lines: Option<Vec<Tokens>> = rest.iter().map(|it| Some(&it.first()?[..])).collect();
        if let Some(lines) = lines {
            *work += lines.iter().map(|line| line.len()).sum::<usize>();
            for read in readings(&lines, self.shape.kinds.clone(), self.numbers.clone()) {
                let line = Item::Line(read.fields);
                let next = self.with(line, read.kinds, &vec![1; rest.len()], read.cost + 2);
                steps.push(Self { numbers: read.numbers, ..next });
            }
        }
        for (size, kinds, counts, cost) in self.sizes_of_tables(&rest) {
            let rows =
                rest.iter().zip(&counts).enumerate().flat_map(|(example, (lines, count))| {
                    lines[..MOST_ROWS.min(*count)].iter().map(move |line| (example, &line[..]))
                });
            let (owners, rows): (Vec<usize>, Vec<Tokens>) = rows.unzip();
            *work += rows.iter().map(|row| row.len()).sum::<usize>();
            for (forms, kinds, own_cost) in tables(&rows, kinds, &chosen(&self.numbers, &owners)) {
                steps.push(self.with(
                    Item::Table(size, forms),
                    kinds,
                    &counts,
                    cost + own_cost + 2,
                ));
            }
        }
        if self.cases.is_none() && self.shape.items.len() <= 2 {
            let (count, first) = (self.shape.kinds.len(), self.shape.items.len());
            for (slot, _) in &self.numbers {
                let cases = Some((Size::Stated { slot: *slot, factor: 1, delta: 0 }, first));
                steps.push(Self { cases, cost: self.cost + 1, ..self.clone() });
            }
            let mut free = Self { cases: Some((Size::Free(count), first)), ..self.clone() };
            free.shape.kinds.push(Kind::Length);
            free.cost += if self.shape.terminator.is_some() { 1 } else { UNSTATED };
            steps.push(free);
        }
        steps
    }

    /// The whole shape, if it may end here.
    fn ended(&self, is_at_end: bool) -> Option<Self> {
        let mut shape = self.shape.clone();
        match self.cases {
            Some((size, first)) if first < shape.items.len() => {
                let body = shape.items.split_off(first);
                // Cases of one line are a table.
                (!matches!(body[..], [Item::Line(_)])).then_some(())?;
                shape.items.push(Item::Cases(size, body));
            }
            None if is_at_end => {}
            _ => return None,
        }
        let is_open = matches!(
            shape.items.last()?,
            Item::Table(Size::Free(_), _) | Item::Cases(Size::Free(_), _)
        );
        (is_open || shape.terminator.is_none()).then(|| Self {
            shape,
            is_whole: true,
            cost: self.cost,
            ..Self::default()
        })
    }

    fn with(&self, item: Item, kinds: Vec<Kind>, lines: &[usize], cost: u32) -> Self {
        let mut next = Self { cost: self.cost + cost, ..self.clone() };
        next.shape.items.push(item);
        next.shape.kinds = kinds;
        next.next.iter_mut().zip(lines).for_each(|(at, count)| *at += count);
        next
    }

    /// Each with the kinds of all slots, its value in every example, and its cost.
    fn sizes_of_tables(&self, rest: &[&[Vec<&str>]]) -> Vec<(Size, Vec<Kind>, Vec<usize>, u32)> {
        let kinds = &self.shape.kinds;
        let stated =
            stated_sizes(&self.numbers).map(|(size, all, cost)| (size, kinds.clone(), all, cost));
        let mut sizes = Vec::from_iter(stated);
        sizes.retain(|(_, _, counts, _)| {
            counts.iter().zip(rest).all(|(it, lines)| *it <= lines.len())
        });
        if self.cases.is_none() {
            let (size, counts) =
                (Size::Free(kinds.len()), rest.iter().map(|it| it.len()).collect());
            let cost = if self.shape.terminator.is_some() { 1 } else { UNSTATED };
            sizes.push((size, [&kinds[..], &[Kind::Length]].concat(), counts, cost));
        }
        // Such as a board of a known size, which may be one of many.
        let alike =
            |lines: &&[Vec<&str>]| lines.iter().take_while(|it| it.len() == lines[0].len()).count();
        let run = rest.iter().map(alike).min().unwrap_or(0);
        let cases = self.cases.and_then(|(size, _)| {
            size.given(|slot| Some(self.numbers.iter().find(|it| it.0 == slot)?.1[0]))
        });
        let shared = cases.and_then(|cases| alike(&rest[0]).checked_div(cases));
        for fixed in BTreeSet::from_iter(shared.into_iter().chain([run])) {
            if (3..=run).contains(&fixed) {
                sizes.push((Size::Fixed(fixed), kinds.clone(), vec![fixed; rest.len()], UNSTATED));
            }
        }
        sizes
    }
}

/// The sizes that the latest numbers could state, each with its values and its cost.
fn stated_sizes(numbers: &Numbers) -> impl Iterator<Item = (Size, Vec<usize>, u32)> {
    numbers[numbers.len().saturating_sub(MOST_FIELDS)..].iter().flat_map(|(slot, values)| {
        [(1, 0, 0), (1, -1, 1), (1, 1, 4), (2, 0, 4)].into_iter().filter_map(
            |(factor, delta, cost)| {
                let size = Size::Stated { slot: *slot, factor, delta };
                let counts = values.iter().map(|value| size.given(|_| Some(*value)));
                Some((size, counts.collect::<Option<_>>()?, cost))
            },
        )
    })
}

fn chosen(numbers: &Numbers, places: &[usize]) -> Numbers {
    let some = |values: &[i128]| places.iter().map(|place| values[*place]).collect();
    numbers.iter().map(|(slot, values)| (*slot, some(values))).collect()
}

/// With one form for all rows, or one for each first token.
fn tables(rows: &[Tokens], kinds: Vec<Kind>, numbers: &Numbers) -> Vec<(Vec<Row>, Vec<Kind>, u32)> {
    let plain = readings(rows, kinds.clone(), numbers.clone()).into_iter();
    let plain = plain.map(|it| (vec![Row { tag: None, fields: it.fields }], it.kinds, it.cost));
    let tagged = || {
        let tags: BTreeSet<&str> =
            rows.iter().map(|row| row.first().copied()).collect::<Option<_>>()?;
        let is_tag =
            |tag: &&str| number(tag, 0).is_none_or(|it| (0..=tags.len() as i128).contains(&it));
        let has_operands = rows.iter().any(|row| row.len() > 1);
        ((2..=MOST_TAGS).contains(&tags.len()) && tags.iter().all(is_tag) && has_operands)
            .then_some(())?;
        let (mut forms, mut kinds, mut cost) = (Vec::new(), kinds, 0);
        for tag in tags {
            let places = Vec::from_iter((0..rows.len()).filter(|row| rows[*row][0] == tag));
            let own = Vec::from_iter(places.iter().map(|row| &rows[*row][1..]));
            // A short row would otherwise be read as a list that some number happens to count.
            let is_list = |it: &Fields| it.fields.iter().any(|it| matches!(it, Field::List(..)));
            let all = readings(&own, kinds, chosen(numbers, &places)).into_iter();
            let best = all.min_by_key(|it| (is_list(it), it.cost))?;
            forms.push(Row { tag: Some(tag.into()), fields: best.fields });
            (kinds, cost) = (best.kinds, best.cost.max(cost));
        }
        Some((forms, kinds, cost + 3))
    };
    plain.chain(tagged()).collect()
}

/// The ways to read all these lines alike: some single values, and then perhaps a list.
fn readings(lines: &[Tokens], kinds: Vec<Kind>, numbers: Numbers) -> Vec<Fields> {
    let Some(narrowest) = lines.iter().map(|line| line.len()).min() else { return Vec::new() };
    let (mut open, mut found) =
        (vec![Fields { fields: Vec::new(), kinds, numbers, cost: 0 }], Vec::new());
    for column in 0..=narrowest.min(MOST_FIELDS) {
        let widths = Vec::from_iter(lines.iter().map(|line| line.len() - column));
        if widths.iter().all(|width| *width == 0) {
            found.append(&mut open);
            break;
        }
        for start in open.iter().filter(|_| column <= 3) {
            let rest = lines.iter().enumerate().flat_map(|(at, line)| {
                line[column..].iter().take(MOST_ROWS).map(move |it| (at, *it))
            });
            let rest = Vec::from_iter(rest);
            for (size, _, cost) in stated_sizes(&start.numbers).filter(|(_, all, _)| *all == widths)
            {
                // That two or three values are one fewer than some number is mostly chance.
                let is_doubtful = cost > 0 && widths.iter().all(|width| *width <= 3);
                found.extend(start.with(
                    &rest,
                    Some(size),
                    if is_doubtful { cost + 6 } else { cost },
                ));
            }
            if column == 0 && widths.iter().any(|width| *width > 1) {
                let (mut free, size) = (start.clone(), Size::Free(start.kinds.len()));
                free.kinds.push(Kind::Length);
                found.extend(free.with(&rest, Some(size), UNSTATED));
            }
        }
        let tokens =
            Vec::from_iter(lines.iter().filter_map(|line| line.get(column).copied()).enumerate());
        if tokens.len() == lines.len() {
            open = open.iter().flat_map(|start| start.with(&tokens, None, 0)).take(4).collect();
        }
    }
    found
}

impl Fields {
    /// With one more field, for these tokens, each of which comes with its line.
    fn with(&self, tokens: &[(usize, &str)], list: Option<Size>, cost: u32) -> Vec<Self> {
        let places = tokens.iter().filter_map(|(_, it)| Some(it.split_once('.')?.1.len() as u32));
        let places = places.max().unwrap_or(0);
        let values: Option<Vec<i128>> = tokens.iter().map(|(_, it)| number(it, places)).collect();
        let longest = tokens.iter().map(|(_, it)| it.len()).max().unwrap_or(0);
        let is_binary =
            longest >= 5 && tokens.iter().all(|(_, it)| it.bytes().all(|it| b"01".contains(&it)));

        let mut options = Vec::from_iter(values.as_ref().map(|_| (Kind::Number { places }, 2)));
        let may_be_word = values.is_none() || longest >= 3;
        for (length, lengths, cost) in
            may_be_word.then(|| stated_sizes(&self.numbers)).into_iter().flatten()
        {
            let is_it = tokens.iter().all(|(line, it)| it.chars().count() == lengths[*line]);
            if is_it {
                options.push((Kind::Word { length }, 1 + cost));
            }
        }
        if values.is_none() || is_binary {
            let length = Size::Free(self.kinds.len() + 1);
            options.push((Kind::Word { length }, if values.is_none() { 4 } else { 1 }));
        }
        let added = |(kind, own_cost): (Kind, u32)| {
            let (mut next, slot) = (self.clone(), self.kinds.len());
            next.fields.push(list.map_or(Field::One(slot), |size| Field::List(size, slot)));
            next.kinds.push(kind);
            next.kinds.extend(
                matches!(kind, Kind::Word { length: Size::Free(_) }).then_some(Kind::Length),
            );
            let is_single = list.is_none() && kind == Kind::Number { places: 0 };
            next.numbers.extend(values.clone().filter(|_| is_single).map(|all| (slot, all)));
            next.cost += cost + own_cost;
            next
        };
        options.into_iter().map(added).collect()
    }
}
