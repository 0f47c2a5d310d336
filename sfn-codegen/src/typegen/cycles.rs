//! Which items hold each other without a pointer in between, and so need a `Box`.

use super::item::Item;

/// For each item, a number that it shares with just those that it both holds and is held by.
pub(super) fn groups(items: &[Item]) -> Vec<usize> {
    let mut held = vec![Vec::new(); items.len()];
    let mut holders = held.clone();
    for (index, item) in items.iter().enumerate() {
        item.body.embedded(&mut held[index]);
        for &inner in &held[index] {
            holders[inner].push(index);
        }
    }
    // Kosaraju's algorithm for strongly connected components.
    let mut groups = vec![None; items.len()];
    for root in postorder(held).into_iter().rev() {
        let mut pending = vec![root];
        while let Some(index) = pending.pop() {
            if groups[index].is_none() {
                groups[index] = Some(root);
                pending.extend(&holders[index]);
            }
        }
    }
    groups.into_iter().flatten().collect()
}

fn postorder(mut held: Vec<Vec<usize>>) -> Vec<usize> {
    let mut is_seen = vec![false; held.len()];
    let mut is_new = |index: usize| !std::mem::replace(&mut is_seen[index], true);
    let mut finished = Vec::new();
    for root in 0..held.len() {
        let mut path = Vec::from_iter(is_new(root).then_some(root));
        while let Some(&index) = path.last() {
            match held[index].pop() {
                Some(inner) => path.extend(is_new(inner).then_some(inner)),
                None => finished.extend(path.pop()),
            }
        }
    }
    finished
}
