//! Every cheapest path at once, read from a finished search that kept its ties.

use alloc::vec;
use alloc::vec::Vec;
use core::hash::Hash;

use super::expansion::BestFirst;
use super::open::Cheapest;
use super::slots::Id;
use super::ties::Tie;
use super::workspace::{NONE, Workspace};
use crate::{Cost, Error};

/// The arcs into each state that lie on a cheapest path to it.
struct Parents<'w, S, M, C> {
    workspace: &'w Workspace<S, M, C>,
    /// Sorted by child.
    ties: &'w [Tie<C>],
}

impl<'w, S, M, C: Cost> Parents<'w, S, M, C> {
    fn new(workspace: &'w Workspace<S, M, C>, ties: &'w mut Vec<Tie<C>>) -> Self {
        ties.retain(|tie| tie.g <= workspace.records[tie.child as usize].g.last_tie());
        ties.sort_unstable_by_key(|tie| tie.child);
        Self { workspace, ties }
    }

    /// Each parent of `child`, with how much more the way through it costs than the cheapest.
    fn of(&self, child: Id) -> impl Iterator<Item = (Id, f64)> {
        let record = &self.workspace.records[child as usize];
        let ties = &self.ties[self.ties.partition_point(|tie| tie.child < child)..];
        let others = ties.iter().take_while(move |tie| tie.child == child);
        let others = others.map(|tie| (tie.parent, tie.g.to_f64() - record.g.to_f64()));
        others.chain((record.parent != NONE).then_some((record.parent, 0.0)))
    }
}

impl<M: Clone, C: Cost, E> BestFirst<M, C, E, Cheapest<C, true>> {
    /// The states on the cheapest paths to the goals, in the order in which they were reached.
    pub(crate) fn optimal_states<S: Clone + Eq + Hash>(
        &mut self,
        workspace: &Workspace<S, M, C>,
    ) -> Vec<S> {
        let parents = Parents::new(workspace, &mut self.ties.arcs);
        // Floats tie within a tolerance, which is granted to a whole path and not to each move.
        let optimum = self.best_bound.to_f64();
        let tolerance = self.best_bound.last_tie().to_f64() - optimum;
        let mut least_excess = vec![f64::INFINITY; workspace.records.len()];
        let goals = self.ties.goals.iter();
        let mut stack =
            Vec::from_iter(goals.map(|&id| (id, workspace.cost(id).to_f64() - optimum)));
        while let Some((id, excess)) = stack.pop() {
            if excess <= tolerance && excess < least_excess[id as usize] {
                least_excess[id as usize] = excess;
                stack.extend(parents.of(id).map(|(parent, more)| (parent, excess + more)));
            }
        }
        let on_paths = (0..)
            .zip(least_excess)
            .filter(|&(_, excess)| excess <= tolerance);
        on_paths
            .flat_map(|(id, _)| workspace.ancestors(id).next().cloned())
            .collect()
    }

    /// The number of cheapest paths to the goals, for a search that expanded no state twice.
    pub(crate) fn count_paths<S>(&mut self, workspace: &Workspace<S, M, C>) -> Result<u128, Error> {
        let parents = Parents::new(workspace, &mut self.ties.arcs);
        // First, how many arcs lead from each state towards a goal.
        let mut pending = vec![0_usize; workspace.records.len()];
        let mut stack = self.ties.goals.clone();
        while let Some(id) = stack.pop() {
            for (parent, _) in parents.of(id) {
                pending[parent as usize] += 1;
                if pending[parent as usize] == 1 {
                    stack.push(parent);
                }
            }
        }
        // Then the paths from each state, once those from all its children are known.
        let mut paths = vec![0_u128; pending.len()];
        for &goal in &self.ties.goals {
            paths[goal as usize] = 1;
            stack.push(goal);
        }
        while let Some(id) = stack.pop() {
            for (parent, _) in parents.of(id) {
                let sum = paths[parent as usize].checked_add(paths[id as usize]);
                paths[parent as usize] = sum.ok_or(Error::Overflow)?;
                pending[parent as usize] -= 1;
                if pending[parent as usize] == 0 {
                    stack.push(parent);
                }
            }
        }
        (pending[0] == 0).then_some(paths[0]).ok_or(Error::Cycle)
    }
}
