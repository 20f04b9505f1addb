//! Looks up the patterns that match a name, without comparing it with each of them.

use std::collections::{BTreeSet, HashMap};

pub fn is_pattern(name: &str) -> bool {
    name.contains('*')
}

/// What `*` may match.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wildcard {
    WithinSegment,
    AcrossSegments,
}

fn matches_pattern(pattern: &str, name: &str, wildcard: Wildcard) -> bool {
    // If `pattern` has as many slashes as `name`, no wildcard can match one.
    if wildcard == Wildcard::WithinSegment
        && pattern.matches('/').count() != name.matches('/').count()
    {
        return false;
    }
    let mut literals = pattern.split('*');
    let (prefix, suffix) = (literals.next().unwrap_or(""), literals.next_back().unwrap_or(""));
    let infix = name.strip_prefix(prefix).and_then(|remainder| remainder.strip_suffix(suffix));
    infix
        .and_then(|infix| {
            literals.try_fold(infix, |remainder, text| Some(remainder.split_once(text)?.1))
        })
        .is_some()
}

/// A list of names and patterns, in which equal ones form a group.
pub struct PatternIndex<'a> {
    /// For each group, the indexes of its members in the list.
    pub groups: Vec<Vec<usize>>,
    groups_by_name: HashMap<&'a str, usize>,
    /// Each pattern with its group, by the text before its first `*` and after its last.
    patterns_by_affixes: HashMap<[&'a str; 2], Vec<(&'a str, usize)>>,
    affix_lengths: BTreeSet<[usize; 2]>,
    wildcard: Wildcard,
}

impl<'a> PatternIndex<'a> {
    pub fn new(names: impl IntoIterator<Item = &'a str>, wildcard: Wildcard) -> Self {
        let (mut groups, mut groups_by_name) = (Vec::new(), HashMap::new());
        let mut patterns_by_affixes = HashMap::<_, Vec<_>>::new();
        for (index, name) in names.into_iter().enumerate() {
            let group_index = *groups_by_name.entry(name).or_insert(groups.len());
            if group_index == groups.len() {
                groups.push(Vec::new());
                if let Some(((prefix, _), (_, suffix))) =
                    name.split_once('*').zip(name.rsplit_once('*'))
                {
                    patterns_by_affixes
                        .entry([prefix, suffix])
                        .or_default()
                        .push((name, group_index));
                }
            }
            groups[group_index].push(index);
        }
        let affix_lengths = patterns_by_affixes.keys().map(|pair| pair.map(str::len)).collect();
        Self { groups, groups_by_name, patterns_by_affixes, affix_lengths, wildcard }
    }

    /// The index of the group whose text equals `name`.
    pub fn find_literal_group(&self, name: &str) -> Option<usize> {
        self.groups_by_name.get(name).copied()
    }

    /// The groups that match `name`, the literal one first.
    pub fn find_groups(&self, name: &'a str) -> impl Iterator<Item = usize> {
        let patterns =
            self.affix_lengths.iter().filter_map(move |&[prefix_length, suffix_length]| {
                let affixes = [
                    name.get(..prefix_length)?,
                    name.get(name.len().checked_sub(suffix_length)?..)?,
                ];
                self.patterns_by_affixes.get(&affixes)
            });
        let matches = patterns
            .flatten()
            .filter(move |(pattern, _)| matches_pattern(pattern, name, self.wildcard));
        self.find_literal_group(name)
            .into_iter()
            .chain(matches.map(|&(_, group_index)| group_index))
    }

    pub fn has_match(&self, name: &'a str) -> bool {
        self.find_groups(name).next().is_some()
    }
}
