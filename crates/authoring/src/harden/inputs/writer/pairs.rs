//! Tables whose first two columns belong together: the edges of a graph, or points.

use std::collections::HashSet;

use super::{UNBOUNDED, Writer};
use crate::harden::inputs::facts::{Order, Other, Rule};
use crate::harden::inputs::graphs::{self, Wanted};
use crate::harden::inputs::plan::Probe;
use crate::harden::inputs::shape::{Item, Size, Slot};
use crate::harden::inputs::styles::Style;

impl Writer<'_> {
    fn wanted(&self, [from, to]: [Slot; 2]) -> Wanted {
        let (first, is) =
            (&self.facts[from], |order| self.facts[to].has(Rule::Is(order, Other::Slot(from))));
        Wanted {
            is_connected: first.rules.iter().any(|rule| matches!(rule, Rule::Connects(_))),
            is_forest: first.has(Rule::Forest),
            // A forest is, whichever way its edges point.
            is_acyclic: first.has(Rule::Acyclic) && !first.has(Rule::Forest),
            has_no_loops: is(Order::Unequal),
            has_no_repeats: first.has(Rule::DistinctPairs),
            has_no_opposites: first.has(Rule::DistinctEdges),
            has_distinct_heads: self.facts[to].has(Rule::Distinct),
            has_distinct_tails: first.has(Rule::Distinct),
            rises: is(Order::AtLeast),
            falls: is(Order::AtMost),
        }
    }

    /// The first label and the number of vertices, if an earlier number bounds both columns.
    fn vertices(&self, pair: [Slot; 2]) -> Option<(i128, i128)> {
        let first = pair.iter().filter_map(|slot| Some(self.facts[*slot].range?.0)).min()?;
        // The earliest, since the number of edges may have been the same by chance.
        let connected = self.facts[pair[0]].rules.iter().rev().find_map(|rule| match rule {
            Rule::Connects(count) => self.values[*count],
            _ => None,
        });
        let last = pair.map(|slot| self.allowed(slot, None).1).into_iter().max()?;
        let count = connected.or((last < UNBOUNDED).then(|| last - first + 1))?;
        ((0..=1).contains(&first) && (0..1 << 40).contains(&count)).then_some((first, count))
    }

    /// A number of edges that such a graph can have.
    pub(super) fn suited_to_graph(&self, slot: Slot, count: i128) -> i128 {
        let graphs = self.shape.all_items().filter_map(|item| match item {
            Item::Table(Size::Stated { slot: own, factor: 1, delta: 0 }, rows) if *own == slot => {
                let pair = self.shape.pair_in(rows)?;
                Some((self.wanted(pair), self.vertices(pair)?.1))
            }
            _ => None,
        });
        graphs.fold(count, |count, (wanted, vertices)| {
            let least = if wanted.is_connected { vertices - 1 } else { 0 };
            count.min(wanted.most_edges(vertices)).max(least)
        })
    }

    pub(super) fn draw_pairs(&mut self, pair: [Slot; 2], count: usize) -> Option<()> {
        let wanted = self.wanted(pair);
        let must_be_graph = wanted.is_connected || wanted.is_forest || wanted.has_no_repeats;
        // A probe of one column is in the numbers that were drawn for it.
        let is_probed = pair.iter().any(|slot| self.plan.forced(*slot).is_some());
        let pairs = match self.vertices(pair).filter(|_| !is_probed) {
            Some((first, vertices))
                if must_be_graph || (!self.plan.is_plain && self.rng.bool()) =>
            {
                let is_breaking = matches!(self.plan.probe, Some(Probe::Breaking(..)));
                (is_breaking || count as i128 <= wanted.most_edges(vertices)).then_some(())?;
                let edges = graphs::edges(self.rng, vertices as usize, count, wanted).into_iter();
                let mut pairs =
                    Vec::from_iter(edges.map(|(a, b)| (first + a as i128, first + b as i128)));
                for (column, slot) in pair.into_iter().enumerate().rev() {
                    if self.facts[slot].has(Rule::Rising) {
                        pairs.sort_by_key(|(a, b)| [*a, *b][column]);
                    }
                }
                pairs
            }
            _ if wanted.has_no_repeats && count > 1 && !is_probed => {
                self.distinct_points(pair, wanted)
            }
            _ => return Some(()),
        };
        (self.series[pair[0]].numbers, self.series[pair[1]].numbers) = pairs.into_iter().unzip();
        pair.iter().for_each(|slot| self.series[*slot].are_final = true);
        Some(())
    }

    /// The pairs that were drawn, with others in place of those that repeat.
    fn distinct_points(&mut self, pair: [Slot; 2], wanted: Wanted) -> Vec<(i128, i128)> {
        let [xs, ys] = pair.map(|slot| std::mem::take(&mut self.series[slot].numbers));
        let ([across, up], mut taken) = (pair.map(|slot| self.range(slot, None)), HashSet::new());
        let ordered = |(x, y): (i128, i128)| match (wanted.rises, wanted.falls) {
            (true, _) => (x.min(y), x.max(y)),
            (_, true) => (x.max(y), x.min(y)),
            _ => (x, y),
        };
        let mut points = Vec::from_iter(xs.into_iter().zip(ys).map(ordered));
        for point in &mut points {
            for attempt in 0..20 {
                if !(wanted.has_no_loops && point.0 == point.1) && taken.insert(*point) {
                    break;
                }
                let style = if attempt < 4 { Style::Small(9) } else { Style::Uniform };
                *point =
                    ordered((style.draw(self.rng, across, &[]), style.draw(self.rng, up, &[])));
            }
        }
        points
    }
}
