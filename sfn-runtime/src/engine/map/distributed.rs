//! A Distributed Map. Items stream from the reader through child executions to the writer.

use std::borrow::Cow;
use std::collections::VecDeque;

use sfn_asl::{StateId, WorkflowType};

use super::batcher::Batcher;
use super::concurrency;
use super::reader::Items;
use super::writer::{Child, Writer};
use crate::engine::clock::take_turns;
use crate::engine::crew::{Crew, Tag};
use crate::engine::{Execution, Start, Visit};
use crate::error::{Fallible, Reach, names};
use crate::eval::Env;
use crate::eval::context::arn;
use crate::event::{EventKind, Step};
use crate::program::{Distributed, Map};
use crate::{RunError, RunErrorKind, Value, random};

/// How many child executions run at once, at most.
const CONCURRENCY: usize = 10_000;
/// How far past the oldest running child another may start. Results are written in order, so
/// this bounds how many are held back.
const WINDOW: usize = 100_000;
/// After this many children the runtime's other tasks get a turn.
const TURN: usize = 1024;

/// What names one run of a Map.
pub(super) struct MapRun {
    /// `machine/label`.
    pub(super) machine: String,
    pub(super) id: String,
    pub(super) arn: String,
    pub(super) child_type: WorkflowType,
}

/// The inputs of the children, each with the number of items in it.
struct Inputs<'a> {
    map: &'a Map,
    env: &'a Env<'a>,
    items: Items<'a>,
    batcher: Option<Batcher>,
}

/// Counts failed items against what the Map tolerates.
struct Tolerance {
    count: Option<u64>,
    percentage: Option<f64>,
    failed: u64,
}

impl Visit<'_> {
    pub(super) async fn distributed_map(
        &self,
        map: &Map,
        config: &Distributed,
        env: &Env<'_>,
    ) -> Fallible<Value> {
        // With a reader, AWS does not look at `ItemsPath`.
        let own_items = config
            .reader
            .is_none()
            .then(|| self.items(map, env))
            .transpose()?;
        let concurrency = concurrency(map, env, CONCURRENCY)?;
        let own_items = Items::of_data(own_items.unwrap_or_default());
        self.record(|| EventKind::ForkStarted(own_items.total()))?;

        let run = self.name_run(config);
        let tolerance = Tolerance::new(map, env)?;
        let items = match &config.reader {
            Some(reader) => Items::of_reader(reader, env)?,
            None => own_items,
        };
        let batcher = config
            .batcher
            .as_ref()
            .map(|batcher| Batcher::new(batcher, env))
            .transpose()?;
        let mut inputs = Inputs {
            map,
            env,
            items,
            batcher,
        };
        let mut writer = Writer::new(&config.writer, &run, env)?;
        self.record(|| EventKind::MapRunStarted(run.arn.as_str().into()))?;

        let outcome = self
            .run_children(&run, concurrency, tolerance, &mut inputs, &mut writer)
            .await;
        let outcome = match outcome {
            Ok(()) => writer.finish().await,
            // AWS exports what it has, so that the failures can be looked at.
            Err(error) if error.error() == names::TOO_MANY_FAILURES => {
                writer.abandon().await.and(Err(error))
            }
            Err(error) => Err(error),
        };
        match &outcome {
            Ok(_) => self.record(|| EventKind::MapRunSucceeded)?,
            Err(error) => {
                self.record(|| EventKind::MapRunFailed(Box::new(error.failure().clone())))?
            }
        }
        outcome
    }

    fn name_run(&self, config: &Distributed) -> MapRun {
        let world = self.world();
        let uuid = || world.random.draw(random::uuid);
        let machine = format!(
            "{}/{}",
            world.program.name,
            config.label.clone().unwrap_or_else(uuid)
        );
        let id = uuid();
        MapRun {
            arn: arn("mapRun", format_args!("{machine}:{id}")),
            machine,
            id,
            child_type: config.child_type,
        }
    }

    async fn run_children(
        &self,
        run: &MapRun,
        concurrency: usize,
        mut tolerance: Tolerance,
        inputs: &mut Inputs<'_>,
        writer: &mut Writer<'_>,
    ) -> Fallible<()> {
        let mut crew = Crew::new();
        // A place for each child from the oldest that is not written yet.
        let mut window: VecDeque<Option<Child>> = VecDeque::new();
        let mut written = 0;
        let mut first_failure = None;
        while !tolerance.is_exceeded(inputs.items.total()) {
            let has_room = crew.len() < concurrency && window.len() < WINDOW;
            let next = if has_room { inputs.next().await? } else { None };
            let finished = if let Some((input, items)) = next {
                let tag = self.new_tag(written + window.len());
                window.push_back(None);
                if tag.index % TURN == TURN - 1 {
                    take_turns().await;
                    self.world().clock.tick();
                }
                crew.start(
                    tag.clone(),
                    self.child(run, inputs.map.start, tag, input, items),
                )
                .await
            } else if crew.len() > 0 {
                crew.next().await
            } else if tolerance.is_exceeded(inputs.items.total()) {
                break;
            } else {
                return Ok(());
            };
            let Some((tag, child)) = finished else {
                continue;
            };

            match &child.outcome {
                Err(error) if error.kind() == RunErrorKind::Aborted => return Err(error.clone()),
                Err(error) => {
                    tolerance.failed += child.items;
                    first_failure.get_or_insert_with(|| error.clone());
                }
                Ok(_) => {}
            }
            window[tag.index - written] = Some(child);
            while let Some(child) = window.pop_front_if(|child| child.is_some()).flatten() {
                writer.write(&child)?;
                written += 1;
            }
        }

        for tag in crew.unfinished() {
            self.report_child(&tag, EventKind::IterationAborted);
        }
        window
            .iter()
            .flatten()
            .try_for_each(|child| writer.write(child))?;
        let cause = "The specified tolerated failure threshold was exceeded";
        Err(RunError::new(names::TOO_MANY_FAILURES, cause, Reach::Any)
            .with_first_child_failure(first_failure))
    }

    async fn child(
        &self,
        run: &MapRun,
        state: StateId,
        tag: Tag,
        input: Value,
        items: u64,
    ) -> Child {
        let world = self.world();
        let mut execution = Execution::new(world, input, run.child_type, None, Some(&run.machine));
        self.report_child(&tag, EventKind::IterationStarted);
        let start = Start {
            state,
            alone: false,
            variables: None,
        };
        let outcome = execution.run(start, tag.lane.clone()).await;
        let end = if outcome.is_ok() {
            EventKind::IterationSucceeded
        } else {
            EventKind::IterationFailed
        };
        self.report_child(&tag, end);
        Child {
            started: execution.start_time(),
            stopped: world.clock.time(),
            identity: execution.take_identity(),
            input: execution.input,
            items,
            outcome,
        }
    }

    /// Children have histories of their own, so these events are not in the parent's.
    fn report_child(&self, tag: &Tag, kind: EventKind) {
        self.execution()
            .send(None, Some(self.state.id), tag.lane.as_ref(), || kind);
    }
}

impl Inputs<'_> {
    async fn next(&mut self) -> Fallible<Option<(Value, u64)>> {
        let visit = self.env.visit;
        loop {
            let item = self.items.next().await?;
            let item = item
                .map(|item| visit.select_item(self.map, self.env, item))
                .transpose()?
                .map(Cow::into_owned);
            let Some(batcher) = &mut self.batcher else {
                return Ok(item.map(|item| (item, 1)));
            };
            let is_last = item.is_none();
            let batch = match item {
                Some(item) => batcher.add(item)?,
                None => batcher.take(),
            };
            if let Some((batch, _)) = &batch {
                visit.step(Step::ItemBatcher, batch);
            }
            if batch.is_some() || is_last {
                return Ok(batch);
            }
        }
    }
}

impl Tolerance {
    fn new(map: &Map, env: &Env<'_>) -> Fallible<Self> {
        let count = map
            .tolerated_count
            .as_ref()
            .map(|setting| setting.integer_in(env, 0..=u64::MAX));
        let percentage =
            map.tolerated_percentage
                .as_ref()
                .map(|setting| match setting.number(env)? {
                    percentage @ 0.0..=100.0 => Ok(percentage),
                    _ => Err(setting
                        .refuse(env, "ToleratedFailurePercentage must be between 0 and 100.")),
                });
        Ok(Self {
            count: count.transpose()?,
            percentage: percentage.transpose()?,
            failed: 0,
        })
    }

    /// A percentage is judged only once the number of items is known.
    fn is_exceeded(&self, total: Option<usize>) -> bool {
        let over_percentage = |percentage: f64| {
            let allowed = total.map_or(f64::INFINITY, |total| total as f64 * percentage);
            self.failed as f64 * 100.0 > allowed
        };
        match (self.count, self.percentage) {
            (None, None) | (_, Some(0.0)) => self.failed > 0,
            (count, percentage) => {
                count.is_some_and(|count| self.failed > count)
                    || percentage.is_some_and(over_percentage)
            }
        }
    }
}
