//! The items of one row from left to right, as a sweep passes from row to row.

/// A list of distinct items in which every operation takes logarithmic time. It is a treap, ordered
/// by position.
pub(super) struct Row {
    /// One for each item that there is, whether it is in the list or not.
    nodes: Vec<Node>,
    root: Tree,
}

type Tree = Option<usize>;

#[derive(Clone, Copy, Default)]
struct Node {
    left: Tree,
    right: Tree,
    parent: Tree,
    size: usize,
    priority: u32,
}

impl Row {
    /// An empty list for the items below `count`.
    pub(super) fn new(count: usize) -> Self {
        let mut random = fastrand::Rng::with_seed(0);
        let node = |_| Node {
            priority: random.u32(..),
            ..Node::default()
        };
        Row {
            nodes: (0..count).map(node).collect(),
            root: None,
        }
    }

    /// Inserts `item` at `position`, or past the end at the end.
    pub(super) fn insert(&mut self, position: usize, item: usize) {
        self.root = self.with(self.root, position, item);
    }

    pub(super) fn remove(&mut self, item: usize) {
        let mut node = self.nodes[item];
        let (mut child, mut rest) = (item, self.join(node.left, node.right));
        while let Some(parent) = node.parent {
            node = self.nodes[parent];
            rest = if node.left == Some(child) {
                self.tree(rest, parent, node.right)
            } else {
                self.tree(node.left, parent, rest)
            };
            child = parent;
        }
        if let Some(root) = rest {
            self.nodes[root].parent = None;
        }
        self.root = rest;
    }

    pub(super) fn position(&self, item: usize) -> usize {
        let mut position = self.size(self.nodes[item].left);
        let mut child = item;
        while let Some(parent) = self.nodes[child].parent {
            if self.nodes[parent].right == Some(child) {
                position += self.nodes[parent].size - self.nodes[child].size;
            }
            child = parent;
        }
        position
    }

    pub(super) fn get(&self, mut position: usize) -> Option<usize> {
        let mut item = self.root?;
        loop {
            let Node { left, right, .. } = self.nodes[item];
            match position.checked_sub(self.size(left)) {
                None => item = left?,
                Some(0) => return Some(item),
                Some(beyond) => (item, position) = (right?, beyond - 1),
            }
        }
    }

    fn size(&self, tree: Tree) -> usize {
        tree.map_or(0, |root| self.nodes[root].size)
    }

    fn with(&mut self, tree: Tree, position: usize, item: usize) -> Tree {
        let outranks = |&root: &usize| self.nodes[root].priority > self.nodes[item].priority;
        let Some(root) = tree.filter(outranks) else {
            let (before, after) = self.split(tree, position);
            return self.tree(before, item, after);
        };
        let Node { left, right, .. } = self.nodes[root];
        if let Some(position) = position.checked_sub(self.size(left) + 1) {
            let right = self.with(right, position, item);
            self.tree(left, root, right)
        } else {
            let left = self.with(left, position, item);
            self.tree(left, root, right)
        }
    }

    /// The first `count` items, and the rest.
    fn split(&mut self, tree: Tree, count: usize) -> (Tree, Tree) {
        let Some(root) = tree else {
            return (None, None);
        };
        let Node { left, right, .. } = self.nodes[root];
        if let Some(more) = count.checked_sub(self.size(left) + 1) {
            let (before, after) = self.split(right, more);
            (self.tree(left, root, before), after)
        } else {
            let (before, after) = self.split(left, count);
            (before, self.tree(after, root, right))
        }
    }

    fn join(&mut self, before: Tree, after: Tree) -> Tree {
        let (Some(first), Some(second)) = (before, after) else {
            return before.or(after);
        };
        if self.nodes[first].priority > self.nodes[second].priority {
            let right = self.join(self.nodes[first].right, after);
            self.tree(self.nodes[first].left, first, right)
        } else {
            let left = self.join(before, self.nodes[second].left);
            self.tree(left, second, self.nodes[second].right)
        }
    }

    fn tree(&mut self, left: Tree, root: usize, right: Tree) -> Tree {
        for child in [left, right].into_iter().flatten() {
            self.nodes[child].parent = Some(root);
        }
        self.nodes[root] = Node {
            left,
            right,
            parent: None,
            size: self.size(left) + 1 + self.size(right),
            ..self.nodes[root]
        };
        Some(root)
    }
}

#[cfg(test)]
mod tests {
    use super::Row;

    #[test]
    fn it_behaves_as_a_vector_does() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut row, mut expected) = (Row::new(50), Vec::new());
        for _ in 0..2000 {
            let item = random.usize(..50);
            if let Some(position) = expected.iter().position(|&other| other == item) {
                assert_eq!(row.position(item), position);
                row.remove(item);
                expected.remove(position);
            } else {
                let position = random.usize(..50);
                row.insert(position, item);
                expected.insert(position.min(expected.len()), item);
            }
            let items = (0..).map_while(|position| row.get(position));
            assert_eq!(Vec::from_iter(items), expected);
        }
    }
}
