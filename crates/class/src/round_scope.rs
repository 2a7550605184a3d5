//! Sets aside the work that is for other rounds than the one being graded.

use std::collections::HashSet;
use std::path::Path;

use crate::ProblemPlace;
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
        let (mut own, other_asides): (Vec<_>, Vec<_>) = all
            .asides
            .into_iter()
            .partition(|(_, problem)| problem.as_ref().map_or(!is_other, is_own));
        let mut placed: HashSet<_> = submissions.iter().flat_map(|it| &it.files).collect();
        let files = other_work
            .iter()
            .flat_map(|it| &it.files)
            .chain(other_asides.iter().map(|(it, _)| &it.shown));
        let left = Vec::from_iter(files.filter(|it| placed.insert(it)).map(|shown| Aside {
            shown: shown.clone(),
            reason: "it is for a problem that is not in this round".into(),
            standing: Standing::Clutter,
            contestant: None,
            receipt: hand_in.receipt,
            lines: Vec::new(),
        }));
        // In this round's own download, all that someone handed in may just have the wrong name.
        if submissions.is_empty() && download(hand_in).is_some() && !is_other {
            own.extend(
                left.into_iter().map(|it| (Aside { standing: Standing::Ignored, ..it }, None)),
            );
            return Some(Sorted { submissions, asides: own });
        }
        let has_own = !submissions.is_empty() || !own.is_empty();
        // Without a roster, the teacher's folders say who is in the class.
        let keeps_row = has_own || (!is_other && (search.roster.is_none() || left.is_empty()));
        asides.extend(left);
        keeps_row.then_some(Sorted { submissions, asides: own })
    };
    hand_ins.iter().zip(sorted).map(narrowed).collect()
}

/// The round's only problem, if the hand-ins have work that names no problem and none that names another.
pub fn implied_problem<'a>(search: &Search<'a>, sorted: &[Sorted]) -> Option<&'a ProblemPlace> {
    let [id] = &search.options.round?.problems[..] else { return None };
    let is_unnamed = |(it, problem): &(Aside, Option<String>)| {
        it.standing == Standing::Unclear && problem.is_none()
    };
    let has_unnamed = sorted.iter().flat_map(|it| &it.asides).any(is_unnamed);
    let has_other = sorted.iter().flat_map(|it| &it.submissions).any(|it| it.problem != *id);
    search
        .workspace
        .problem_with_id(id)
        .filter(|_| has_unnamed && !has_other && search.options.only_problem.is_none())
}

fn download<'a>(hand_in: &'a HandIn) -> Option<&'a Path> {
    match &hand_in.author.known_by {
        KnownBy::Label { download, .. } => Some(download),
        _ => None,
    }
}
