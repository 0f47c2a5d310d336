use super::{Grid, Link, Order, Rect, place};

fn link(from: usize, to: usize) -> Link {
    Link {
        from,
        to,
        is_catch: false,
        label: Rect::sized(60.0, 20.0),
        points: Vec::new(),
    }
}

fn chain(count: usize) -> (Vec<Rect>, Vec<Link>) {
    let links = (1..count).map(|to| link(to - 1, to));
    (vec![Rect::sized(140.0, 46.0); count], links.collect())
}

/// Boxes of any size with links at random, so that some cannot be reached.
fn tangle(random: &mut fastrand::Rng) -> (Vec<Rect>, Vec<Link>) {
    let count = random.usize(2..20);
    let boxes = (0..count).map(|_| Rect::sized(random.u32(50..400).into(), 46.0));
    let boxes = boxes.collect();
    let links = (0..random.usize(..2 * count)).map(|_| {
        let from = random.usize(..count);
        Link {
            is_catch: random.bool(),
            label: Rect::sized(f64::from(random.u32(..3) * 75), 20.0),
            ..link(from, (from + random.usize(1..count)) % count)
        }
    });
    (boxes, links.collect())
}

#[test]
fn nothing_in_a_row_overlaps_and_links_skip_no_row() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..100 {
        let (mut boxes, mut links) = tangle(&mut random);
        let width = place(&mut boxes, &mut links);

        let mut all = boxes.clone();
        for link in &links {
            all.push(link.label);
            let stops = [&[boxes[link.from]], &link.points[..], &[boxes[link.to]]].concat();
            for [a, b] in stops.array_windows() {
                assert!(a.row.abs_diff(b.row) == 1 || a.x == b.x);
            }
            for [a, b] in link.points.as_chunks().0 {
                let rows =
                    (a.row.min(b.row)..=a.row.max(b.row)).filter(|&row| row != link.label.row);
                all.extend(rows.map(|row| a.at(a.x, row)));
            }
        }
        all.sort_by_key(|rect| (rect.row, rect.x as i64));
        for [a, b] in all.array_windows() {
            assert!(
                a.row != b.row || a.left() + a.width < b.left(),
                "{a:?} {b:?}"
            );
        }
        assert!(
            all.iter()
                .all(|rect| rect.left() >= 0.0 && rect.left() + rect.width <= width)
        );
    }
}

#[test]
fn the_main_flow_is_straight_and_uncrossed_past_loops_and_catchers() {
    let (mut boxes, mut links) = chain(300);
    for from in (3..298).step_by(4) {
        links.push(link(from, from - 2));
        links.push(Link {
            is_catch: true,
            ..link(from - 1, 299)
        });
    }
    let grid = Grid::new(&boxes, &links);
    assert_eq!(Order::best(&grid).crossings(&grid), 0);
    place(&mut boxes, &mut links);
    assert!(boxes.iter().all(|rect| rect.x == boxes[0].x));
}

#[test]
fn a_fork_stands_over_the_middle_of_its_arms_which_keep_their_order() {
    let (mut boxes, _) = chain(7);
    let mut links = Vec::from_iter((1..6).flat_map(|arm| [link(0, arm), link(arm, 6)]));
    place(&mut boxes, &mut links);
    assert!(boxes[1..6].is_sorted_by(|a, b| a.x < b.x));
    assert_eq!([boxes[0].x, boxes[6].x], [boxes[3].x; 2]);
}

#[test]
fn a_link_has_two_stretches_however_long_it_is() {
    let (mut boxes, mut links) = chain(100);
    links.extend([link(0, 99), link(98, 1)]);
    place(&mut boxes, &mut links);
    assert_eq!([links[99].points.len(), links[100].points.len()], [4, 4]);
}

#[test]
fn crossings_that_cannot_be_avoided_are_counted() {
    let (boxes, _) = chain(6);
    let links = Vec::from_iter((0..3).flat_map(|from| (3..6).map(move |to| link(from, to))));
    let grid = Grid::new(&boxes, &links);
    assert_eq!(Order::best(&grid).crossings(&grid), 9);
}
