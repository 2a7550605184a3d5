//! Edge lists: their properties, and new ones that have them.

use std::collections::{HashMap, HashSet};

use fastrand::Rng;

/// How many of the edges join two parts, and how many vertices they touch.
pub fn spanning_forest(edges: &[(i128, i128)]) -> (usize, usize) {
    let mut parents = HashMap::new();
    let mut joins = 0;
    for (a, b) in edges {
        let [a, b] = [*a, *b].map(|mut vertex| {
            while let parent = *parents.entry(vertex).or_insert(vertex)
                && parent != vertex
            {
                parents.insert(vertex, parents[&parent]);
                vertex = parent;
            }
            vertex
        });
        joins += usize::from(a != b);
        parents.insert(a, b);
    }
    (joins, parents.len())
}

pub fn is_acyclic(edges: &[(i128, i128)]) -> bool {
    let (mut heads, mut entering) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, usize>::new());
    for (from, to) in edges {
        heads.entry(from).or_default().push(to);
        *entering.entry(to).or_default() += 1;
    }
    let mut free = Vec::from_iter(heads.keys().copied().filter(|it| !entering.contains_key(it)));
    while let Some(vertex) = free.pop() {
        for head in heads.remove(vertex).unwrap_or_default() {
            let count = entering.entry(head).or_default();
            *count -= 1;
            free.extend((*count == 0).then_some(head));
        }
    }
    heads.is_empty()
}

#[derive(Clone, Copy, Default)]
pub struct Wanted {
    pub is_connected: bool,
    pub is_forest: bool,
    pub is_acyclic: bool,
    pub has_no_loops: bool,
    pub has_no_repeats: bool,
    /// Nor an edge together with its reverse.
    pub has_no_opposites: bool,
    /// No vertex is the head of two edges.
    pub has_distinct_heads: bool,
    pub has_distinct_tails: bool,
    /// Each edge goes to a higher number.
    pub rises: bool,
    pub falls: bool,
}

impl Wanted {
    pub fn most_edges(&self, vertices: i128) -> i128 {
        let pairs = vertices.saturating_mul(vertices - 1);
        let is_one_way = self.has_no_opposites || self.is_acyclic || self.rises || self.falls;
        match () {
            _ if self.is_forest => vertices - 1,
            _ if !self.has_no_repeats => {
                if vertices < 2 && self.has_no_loops {
                    0
                } else {
                    i128::MAX
                }
            }
            _ if is_one_way => pairs / 2,
            _ => pairs,
        }
    }
}

/// Vertices count from 0. Where not all that is wanted can be had, there are still `count` edges.
pub fn edges(rng: &mut Rng, vertices: usize, count: usize, wanted: Wanted) -> Vec<(usize, usize)> {
    let vertices = vertices.max(1);
    let starts_as_tree = wanted.is_connected || wanted.is_forest || rng.bool();
    // A few edges among many vertices would never meet.
    let used = if wanted.is_connected || rng.bool() { vertices } else { vertices.min(count + 1) };
    let mut edges = if starts_as_tree { tree(rng, used.min(count + 1)) } else { Vec::new() };
    let is_one_way = wanted.has_no_opposites || wanted.is_acyclic || wanted.rises || wanted.falls;
    let key = |(a, b): (usize, usize)| if is_one_way { (a.min(b), a.max(b)) } else { (a, b) };
    let mut taken = HashSet::<_>::from_iter(
        edges.iter().copied().filter(|_| wanted.has_no_repeats && edges.len() < count),
    );
    let reach = if rng.u8(..4) == 0 { 3 } else { used };
    let mut failures = 0;
    while edges.len() < count {
        let (used, reach) = if failures > 20 { (vertices, vertices) } else { (used, reach) };
        let from = rng.usize(..used);
        let edge = key((from, (from + rng.usize(..reach.min(used))) % used));
        let is_new = |taken: &mut HashSet<_>| !wanted.has_no_repeats || taken.insert(edge);
        if (!(wanted.has_no_loops && edge.0 == edge.1) && is_new(&mut taken))
            || failures > 20 * count + 100
        {
            edges.push(edge);
        } else {
            failures += 1;
        }
    }

    let keeps_numbers =
        wanted.rises || wanted.falls || vertices > 4 * count + 100 || rng.u8(..3) == 0;
    let mut names = Vec::from_iter(0..if keeps_numbers { 0 } else { vertices });
    // Often the first and the last vertex stay the ends of the longest way.
    let inner = if rng.bool() && names.len() > 2 { 1..names.len() - 1 } else { 0..names.len() };
    rng.shuffle(&mut names[inner]);
    let has_direction = wanted.is_acyclic
        || wanted.rises
        || wanted.falls
        || wanted.has_distinct_heads
        || wanted.has_distinct_tails;
    let may_turn = !has_direction && (is_one_way || !wanted.has_no_repeats) && rng.bool();
    let turns_all =
        wanted.falls || (wanted.has_distinct_tails && !wanted.has_distinct_heads && !wanted.rises);
    for edge in &mut edges {
        let [a, b] = [edge.0, edge.1].map(|it| names.get(it).copied().unwrap_or(it));
        *edge = if turns_all || (may_turn && rng.bool()) { (b, a) } else { (a, b) };
    }
    match rng.u8(..4) {
        0 => {}
        1 => edges.reverse(),
        _ => rng.shuffle(&mut edges),
    }
    edges
}

/// Each edge goes from a parent to a higher vertex.
fn tree(rng: &mut Rng, vertices: usize) -> Vec<(usize, usize)> {
    let kind = rng.u8(..8);
    let parent = |child: usize| match kind {
        0 | 1 => child - 1,
        2 => 0,
        3 => (child - 1) / 2,
        4 => child - 1 - rng.usize(..child.min(3)),
        // A broom.
        5 => (child - 1).min(vertices / 2),
        _ => rng.usize(..child),
    };
    (1..vertices).map(parent).zip(1..).collect()
}
