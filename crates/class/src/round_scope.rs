//! Sets aside the work that is for other rounds than the one being graded.

use std::collections::HashSet;
use std::path::Path;

use crate::asides::{Aside, Standing};
use crate::identity::KnownBy;
use crate::owners::HandIn;
use crate::search::Search;
use crate::sorting::Sorted;

/// `sorted` goes with `hand_ins`. `None` takes the place of one that holds nothing for this round.
pub fn within_round(
    search: &Search,
    hand_ins: &[HandIn],
    sorted: Vec<Sorted>,
    asides: &mut Vec<Aside>,
) -> Vec<Option<Sorted>> {
    let is_own = |id: &String| search.problems.contains_key(id);
    let downloads_with = |is_wanted: bool| -> HashSet<_> {
        let has_one =
            |it: &Sorted| it.submissions.iter().any(|it| is_own(&it.problem) == is_wanted);
        hand_ins
            .iter()
            .zip(&sorted)
            .filter(|(_, it)| has_one(it))
            .filter_map(|(it, _)| download(it))
            .collect()
    };
    // What is unclear in another assignment's download is not for this one either.
    let others = &downloads_with(false) - &downloads_with(true);
    let narrowed = |(hand_in, all): (&HandIn, Sorted)| {
        let is_other = download(hand_in).is_some_and(|it| others.contains(it));
        let (submissions, other_work): (Vec<_>, Vec<_>) =
            all.submissions.into_iter().partition(|it| is_own(&it.problem));
        let (own, other_asides): (Vec<_>, Vec<_>) = all
            .asides
            .into_iter()
            .partition(|(_, problem)| problem.as_ref().map_or(!is_other, is_own));
        let mut placed: HashSet<_> = submissions.iter().flat_map(|it| &it.files).collect();
        let files = other_work
            .iter()
            .flat_map(|it| &it.files)
            .chain(other_asides.iter().map(|(it, _)| &it.shown));
        let before = asides.len();
        asides.extend(files.filter(|it| placed.insert(it)).map(|shown| Aside {
            shown: shown.clone(),
            reason: "it is not for this round".into(),
            standing: Standing::Clutter,
            contestant: None,
            receipt: hand_in.receipt,
            lines: Vec::new(),
        }));
        let has_own = !submissions.is_empty() || !own.is_empty();
        (has_own || asides.len() == before).then_some(Sorted { submissions, asides: own })
    };
    hand_ins.iter().zip(sorted).map(narrowed).collect()
}

fn download<'a>(hand_in: &'a HandIn) -> Option<&'a Path> {
    match &hand_in.author.known_by {
        KnownBy::Label { download, .. } => Some(download),
        _ => None,
    }
}
