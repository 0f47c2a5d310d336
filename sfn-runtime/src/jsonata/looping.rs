//! Which expressions can repeat work. Only for those does the evaluator read the clock at each node.

use sfn_asl::jsonata::ast::{AstNode, BinaryOp, PathStep, Stage};
use sfn_asl::jsonata::tree::{self, Focus};

pub(super) fn is_possible(root: &AstNode) -> bool {
    tree::descendants(root).any(|node| match node {
        AstNode::Binary { .. } => tree::as_binding(node).is_some(),
        AstNode::Path { steps } => steps.iter().any(may_repeat_items) || !is_one_pass(node),
        AstNode::Array(_)
        | AstNode::Lambda { .. }
        | AstNode::Sort { .. }
        | AstNode::ObjectTransform { .. } => true,
        _ => false,
    })
}

/// A filter that gives a list of positions keeps an item as often as the list names it.
fn may_repeat_items(step: &PathStep) -> bool {
    let may_give_list = |filter: &AstNode| match filter {
        AstNode::Binary { op, .. } => matches!(
            op,
            BinaryOp::Range
                | BinaryOp::ColonEqual
                | BinaryOp::FocusBind
                | BinaryOp::IndexBind
                | BinaryOp::Coalesce
                | BinaryOp::Default
                | BinaryOp::ChainPipe
        ),
        AstNode::Number(_) | AstNode::Unary { .. } => false,
        _ => true,
    };
    let mut stages = step.stages.iter();
    stages.any(|stage| matches!(stage, Stage::Filter(filter) if may_give_list(filter)))
}

/// Whether all that a path does with an item is to look inside it and compute on what it finds.
fn is_one_pass(path: &AstNode) -> bool {
    let stays_inside = |node: &AstNode| match node {
        AstNode::Binary { op, .. } => !matches!(op, BinaryOp::Range | BinaryOp::Concatenate),
        AstNode::Name(_)
        | AstNode::String(_)
        | AstNode::Number(_)
        | AstNode::Boolean(_)
        | AstNode::Null
        | AstNode::Unary { .. }
        | AstNode::Block(_)
        | AstNode::FunctionApplication(_)
        | AstNode::Path { .. } => true,
        _ => false,
    };
    let mut children = tree::children(path).into_iter();
    !tree::tracks_positions(path)
        && children.all(|(child, focus)| {
            focus == Focus::Inherited || tree::descendants(child).all(stays_inside)
        })
}
