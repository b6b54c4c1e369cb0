//! Hadoop keys somewhere in JSON or YAML: a plain map, a reply of Hadoop or Ambari, the configuration of an EMR or
//! Dataproc cluster, the files of a ConfigMap, or a container's environment.

use super::dialect::KeysSyntax;
use super::{Format, FoundKeys, Wanted, environment, lines, unrecognised, xml};
use crate::report::{Effect, Within};
use crate::syntax::tree::{Data, Shape};
use crate::syntax::{json, yaml};
use crate::tape::{Builder, Node, Notation, Reading, Role, Site, Span, Tag, Tape, Text};
use crate::yarn::settings::families::{SCHEDULER_PREFIX, is_cluster_key, is_yarn_key};
use crate::yarn::settings::rules::UNKNOWABLE_SETTING;

const FILES: [&str; 5] =
    ["yarn-site.xml", "resource-types.xml", "mapred-site.xml", "capacity-scheduler.xml", "spark-defaults.conf"];
const EMR_CLASSIFICATIONS: [&str; 4] = ["yarn-site", "mapred-site", "capacity-scheduler", "spark-defaults"];
const DATAPROC_PREFIXES: [&str; 4] = ["yarn", "mapred", "capacity-scheduler", "spark"];

pub(super) fn is_file_name(key: &str) -> bool {
    FILES.contains(&key)
}

/// A list or map that holds one configuration.
struct Configuration<'a> {
    holder: Node<'a>,
    role: Option<Role>,
    items: Vec<Item<'a>>,
}

enum Item<'a> {
    Key(String, Node<'a>, Site),
    /// `KEY=value` in one string.
    Assignment(String, &'a str, Site),
    /// A string that is a whole file.
    File(Node<'a>),
}

impl<'a> Item<'a> {
    fn key(key: &str, value: Node<'a>) -> Self {
        Self::Key(key.into(), value, Site { used_elsewhere: value.is_shared(), ..value.site() })
    }

    /// `{ name, value }`, whose key is what `key` makes of the name.
    fn pair(pair: Node<'a>, key: impl FnOnce(&str) -> Option<String>) -> Option<Self> {
        let (name, value) = (pair.get("name")?, pair.get("value")?);
        let site = Site { key: name.site().value, entry: pair.site().value, ..value.site() };
        Some(Self::Key(key(name.as_str()?)?, value, site))
    }
}

impl<'a> Configuration<'a> {
    /// The configurations in a tree, outermost first.
    fn all_in(node: Node<'a>) -> Vec<Self> {
        let own = Self::emr(node).or_else(|| Self::dataproc(node)).or_else(|| Self::of_container(node));
        if let Some(own) = own.or_else(|| Self::plain(node).filter(|own| own.has_key(is_yarn_key))) {
            return vec![own];
        }
        // Ambari lists the keys that are final under this name, each with the value "true".
        node.children().filter(|child| child.key() != "properties_attributes").flat_map(Self::all_in).collect()
    }

    fn of(holder: Node<'a>, role: Option<Role>, items: impl Iterator<Item = Item<'a>>) -> Option<Self> {
        Some(Self { holder, role, items: items.collect() }).filter(|own| !own.items.is_empty())
    }

    fn plain(map: Node<'a>) -> Option<Self> {
        let items = map.children().map(|entry| Item::key(entry.key(), entry));
        map.is(Tag::Map).then(|| Self { holder: map, role: None, items: items.collect() })
    }

    /// The `property` of a reply from `/scheduler-conf`. Before 3.5, a list of one is written as its item.
    fn reply(root: Node<'a>) -> Option<Self> {
        let list = root.get("configuration").unwrap_or(root).get("property")?;
        let items = list.children().chain([list]).filter_map(|pair| Item::pair(pair, |name| Some(name.into())));
        Some(Self { holder: list, role: None, items: items.collect() })
    }

    /// A list of classifications, or one alone.
    fn emr(node: Node<'a>) -> Option<Self> {
        let properties = |item: Node<'a>| {
            let field = |names: &[&str]| names.iter().find_map(|name| item.get(name));
            let name = field(&["Classification", "classification"])?.as_str()?;
            field(&["Properties", "properties", "ConfigurationProperties"])
                .filter(|_| EMR_CLASSIFICATIONS.contains(&name))
        };
        let classifications = node.children().filter(|_| node.is(Tag::List)).chain([node]);
        let entries = classifications.filter_map(properties).flat_map(Node::children);
        Self::of(node, Some(Role::VendorOverlay), entries.map(|entry| Item::key(entry.key(), entry)))
    }

    /// A map whose keys start with the file that they go in: `yarn:yarn.scheduler.maximum-allocation-mb`.
    fn dataproc(map: Node<'a>) -> Option<Self> {
        let items = map.children().filter_map(|entry| {
            let (file, key) = entry.key().split_once(':')?;
            DATAPROC_PREFIXES.contains(&file).then(|| Item::key(key, entry))
        });
        Self::of(map, Some(Role::VendorOverlay), items)
    }

    /// The data of a ConfigMap, or an environment as Compose or Kubernetes writes it.
    fn of_container(node: Node<'a>) -> Option<Self> {
        let mut role = None;
        let mut key = |variable: &str| {
            let variable = environment::key(variable)?;
            role = role.or(variable.is_added.then_some(Role::Overlay));
            Some(variable.key)
        };
        let items = node.children().filter_map(|child| match child.as_str() {
            Some(_) if is_file_name(child.key()) => Some(Item::File(child)),
            _ if node.is(Tag::Map) => Some(Item::key(&key(child.key())?, child)),
            Some(text) => {
                let (variable, value) = text.split_once('=')?;
                Some(Item::Assignment(key(variable)?, value, Site::derived(child.site().value)))
            }
            None => Item::pair(child, &mut key),
        });
        let own = Self::of(node, None, items)?;
        Some(Self { role, ..own })
    }

    fn has_key(&self, is_wanted: impl Fn(&str) -> bool) -> bool {
        self.items.iter().any(|item| matches!(item, Item::Key(key, ..) | Item::Assignment(key, ..) if is_wanted(key)))
    }

    fn sets_up_cluster(&self) -> bool {
        let is_cluster_file = |key| matches!(key, "yarn-site.xml" | "capacity-scheduler.xml");
        self.has_key(is_cluster_key)
            || self.items.iter().any(|item| matches!(item, Item::File(file) if is_cluster_file(file.key())))
    }
}

/// The configurations that can be checked. Ambari keeps yarn-site in a map of its own, which has no say beside queues.
fn checkable(root: Node<'_>) -> Vec<Configuration<'_>> {
    let mut found = Configuration::all_in(root);
    let has_queues = |own: &Configuration| own.has_key(|key| key.starts_with(SCHEDULER_PREFIX));
    let any_has_queues = found.iter().any(|own| own.role.is_none() && has_queues(own));
    found.retain(|own| if any_has_queues { has_queues(own) } else { own.sets_up_cluster() });
    found
}

fn parse(reading: &mut Reading, format: Format) -> Option<Tape> {
    if format == Format::Json {
        return json::read(reading);
    }
    let documents = yaml::read(reading)?;
    let mut out = Builder::for_text();
    let list = Data::container(Shape::List, documents.children().to_vec()).derived(documents.span());
    list.write(&Data::Null.derived(Span::default()), &mut out);
    let tape = out.finish();
    tape.root().past_limit().map_or(Some(tape), |limit| reading.past_limit(Span::default(), limit))
}

/// Where each configuration is. `None` if the text cannot be read.
pub(super) fn find(reading: &mut Reading, format: Format) -> Option<Vec<Span>> {
    let tape = parse(reading, format)?;
    let reply = Configuration::reply(tape.root()).filter(Configuration::sets_up_cluster);
    let found = reply.map_or_else(|| checkable(tape.root()), |reply| vec![reply]);
    Some(found.iter().map(|own| own.holder.site().value).collect())
}

pub(super) fn read(reading: &mut Reading, format: Format, wanted: Wanted) -> Option<FoundKeys> {
    let tape = parse(reading, format)?;
    let root = tape.root();
    if let Some(limit) = root.past_limit() {
        return reading.past_limit(Span::default(), limit);
    }
    if let Some(reply) = Configuration::reply(root) {
        return write(&[reply], KeysSyntax::JsonList, reading);
    }
    let mut found = match wanted {
        Wanted::Scheduler => checkable(root).into_iter().skip(reading.nth).take(1).collect(),
        Wanted::Everything => Configuration::all_in(root),
    };
    keep_one_cluster(&mut found, reading);
    if found.is_empty() {
        found.extend(Configuration::plain(root));
    }
    let is_plain = |own: &Configuration| {
        own.role.is_none() && own.items.iter().all(|item| matches!(item, Item::Key(key, node, _) if key == node.key()))
    };
    let syntax = match format {
        Format::Yaml => KeysSyntax::Yaml,
        _ if found.iter().all(is_plain) => KeysSyntax::JsonMap,
        _ => KeysSyntax::NestedJson,
    };
    write(&found, syntax, reading)
}

/// A vendor's list of clusters gives settings that have nothing to do with one another.
fn keep_one_cluster(found: &mut Vec<Configuration>, reading: &mut Reading) {
    let mut clusters = found.iter().enumerate().filter(|(_, own)| own.role == Some(Role::VendorOverlay));
    if let Some((second, own)) = clusters.nth(1) {
        let message = "This holds the settings of several clusters or groups of nodes, and only the first was read.";
        let problem = UNKNOWABLE_SETTING.problem(Effect::Unknown, message, "Give the settings of one.");
        reading.report(own.holder.site().value, Vec::new(), problem);
        found.truncate(second);
    }
}

fn write(found: &[Configuration], syntax: KeysSyntax, reading: &mut Reading) -> Option<FoundKeys> {
    let Some(first) = found.first() else { return unrecognised(reading) };
    let mut out = Builder::for_text();
    out.site(Site { role: found.iter().find_map(|own| own.role), ..first.holder.site() }).begin_map();
    for item in found.iter().flat_map(|own| &own.items) {
        match item {
            Item::Key(key, value, site) => out.key(key).copy_as(*value, *site),
            Item::Assignment(key, value, site) => out.key(key).site(*site).string(value),
            Item::File(file) => write_file(*file, reading, &mut out)?,
        }
    }
    Some(FoundKeys { out, syntax })
}

fn write_file(file: Node, reading: &mut Reading, out: &mut Builder) -> Option<()> {
    let is_xml = file.key().ends_with(".xml");
    let read = |reading: &mut Reading, part: Span| {
        // A block's indentation is no part of the file, and nothing may come before an XML declaration.
        let part = Span::new(part.end as usize - part.of(reading.text()).trim_start().len(), part.end as usize);
        let keys = if is_xml && !part.is_empty() {
            xml::read(reading, part, Wanted::Scheduler)
        } else {
            lines::read(reading, part)
        };
        Some(keys?.out.finish())
    };
    let (span, is_block) = (file.site().value, file.site().notation == Notation::LiteralBlock);
    let keys = if is_block {
        read(reading, span)?
    } else {
        // Escapes move everything in a quoted string, so its keys can only be traced to the string as a whole.
        let text = Text::new(file.as_str()?, "input".into(), Within::default());
        let Some(keys) = read(&mut Reading::quiet(&text), Span::new(0, text.body().len())) else {
            let message = format!("The {} in this string is not well-formed.", file.key());
            return reading.unreadable(span, message, "Check that file by itself to see where.");
        };
        keys
    };
    for node in keys.root().children() {
        let site = match node.site() {
            site if is_block && is_xml => site,
            site => Site { role: site.role, ..Site::derived(if is_block { site.value } else { span }) },
        };
        out.key(node.key()).copy_as(node, site);
    }
    Some(())
}
