//! How MapReduce turns its properties into a master and tasks.

use super::job::{Failure, Growth, Job, Request};
use super::outcome::MemoryTerm;
use super::properties::{Properties, PropertyReader};
use super::size::{self, MB};
use super::submission::Framework;
use crate::check::Checker;
use crate::yarn::model::Resource;
use crate::yarn::settings::java;

const QUEUE: &str = Framework::MapReduce.queue_key();
pub const MAP_MEMORY: &str = "mapreduce.map.memory.mb";
const REDUCES: &str = "mapreduce.job.reduces";
const MASTER_PREFIX: &str = "yarn.app.mapreduce.am.resource";

const MASTER_MEMORY: i64 = 1536;
const TASK_MEMORY: i64 = 1024;
/// The part of a task's container that its heap is meant to take.
const HEAP_RATIO: f32 = 0.8;

/// Hadoop still takes the names that its keys had before version 2.
pub fn current_name(key: &str) -> &str {
    match key {
        "mapred.job.queue.name" => QUEUE,
        "mapred.reduce.tasks" => REDUCES,
        "mapred.job.map.memory.mb" => MAP_MEMORY,
        "mapred.job.reduce.memory.mb" => "mapreduce.reduce.memory.mb",
        "mapred.map.child.java.opts" => "mapreduce.map.java.opts",
        "mapred.reduce.child.java.opts" => "mapreduce.reduce.java.opts",
        _ => key,
    }
}

pub fn job<'a>(properties: &Properties<'a>, cx: &mut Checker) -> Job<'a> {
    let mut read = PropertyReader::new(properties, "Hadoop", cx);
    let queue = read.queue(QUEUE);
    let key = format!("{MASTER_PREFIX}.mb");
    let memory = number(&mut read, &key).unwrap_or(MASTER_MEMORY);
    let master = request(&mut read, "master", MASTER_PREFIX, (key, memory), &format!("{MASTER_PREFIX}.cpu-vcores"));
    let maps = task(&mut read, "map task", "map");
    let reduces = (number(&mut read, REDUCES) != Some(0)).then(|| task(&mut read, "reduce task", "reduce"));
    read.report_slips();
    let mut labels =
        ["job", "job.am", "map", "reduce"].iter().map(|part| format!("mapreduce.{part}.node-label-expression"));
    Job {
        queue,
        queue_place: properties.written_at(QUEUE),
        master: Some(master),
        reduces,
        growth: Growth::InTurn,
        label_place: labels.find_map(|key| properties.written_at(&key)),
        failure: read.has_unreadable.then_some(Failure::BeforeSubmission),
        inputs: read.inputs(),
        is_sized: !read.has_unreadable && !read.has_unknown,
        ..Job::new(properties.whole, maps, 1)
    }
}

/// The least container that leaves a map task's own `-Xmx` its room, if it has one.
pub fn least_map_memory(properties: &Properties, cx: &mut Checker) -> Option<i64> {
    memory_for_heap(&mut PropertyReader::new(properties, "Hadoop", cx), "map").map(|(_, memory)| memory)
}

fn number(read: &mut PropertyReader, key: &str) -> Option<i64> {
    let parse = |text: &str| java::parse_setting(text).filter(|&number| i32::try_from(number).is_ok());
    let in_megabytes = |text: &str| Some((size::bytes(text, MB)? / MB).to_string()).filter(|_| key.ends_with("mb"));
    read.parsed(key, "a whole number with no unit", parse, in_megabytes)
}

/// `kind` is `map` or `reduce`.
fn task<'a>(read: &mut PropertyReader<'_, 'a, '_>, name: &'static str, kind: &str) -> Request<'a> {
    let key = format!("mapreduce.{kind}.memory.mb");
    let memory = match number(read, &key) {
        Some(memory @ 1..) => (key, memory),
        _ => memory_for_heap(read, kind).unwrap_or((key, TASK_MEMORY)),
    };
    request(read, name, &format!("mapreduce.{kind}.resource"), memory, &format!("mapreduce.{kind}.cpu.vcores"))
}

/// The key of a task's Java options, and the memory that follows from the last `-Xmx` among them.
fn memory_for_heap(read: &mut PropertyReader, kind: &str) -> Option<(String, i64)> {
    let key = [format!("mapreduce.{kind}.java.opts"), "mapred.child.java.opts".into()]
        .into_iter()
        .find(|key| read.properties.has(key))?;
    let mut heaps =
        read.text(&key)?.split_whitespace().filter_map(|option| size::heap_bytes(option.strip_prefix("-Xmx")?));
    let heap = heaps.next_back().map(|bytes| bytes / MB).filter(|&heap| heap > 0)?;
    let ratio = read.positive("mapreduce.job.heap.memory-mb.ratio").map_or(HEAP_RATIO, |ratio| ratio as f32);
    Some((key, (heap as f32 / ratio).ceil() as i64))
}

/// Keys under `prefix` name resource types, and outrank the older keys for memory and vcores.
fn request<'a>(
    read: &mut PropertyReader<'_, 'a, '_>,
    name: &'static str,
    prefix: &str,
    (mut memory_key, memory): (String, i64),
    cores_key: &str,
) -> Request<'a> {
    let properties = read.properties;
    read.note_default(&memory_key, memory);
    read.note_default(cores_key, 1);
    let mut size = Resource::new(memory, number(read, cores_key).map_or(1, |cores| cores as i32));
    let (mut cores_place, mut others_place) = (properties.place(cores_key), properties.whole);
    let prefix = format!("{prefix}.");
    for resource in properties.names_between(&prefix, "").filter(|name| !["mb", "cpu-vcores"].contains(name)) {
        let key = format!("{prefix}{resource}");
        let Some(amount) = read.amount(&key) else { continue };
        match resource {
            "memory" | "memory-mb" => (size.memory, memory_key) = (amount.into(), key),
            "vcores" => (size.v_cores, cores_place) = (amount, properties.place(&key)),
            _ => (size, others_place) = (size.with(resource, amount.into()), properties.place(&key)),
        }
    }
    let places = [properties.place(&memory_key), cores_place, others_place];
    let is_default = !properties.has(&memory_key);
    Request {
        name,
        terms: vec![MemoryTerm { name: "memory", memory: size.memory, key: memory_key, is_default }],
        size,
        places,
    }
}
