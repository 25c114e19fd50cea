//! Which of a page's lines a view shows, and what it leaves out. Needs no page.

use crate::tab::world::shapes::{Entry, EntryPart, Extent};

const DEFAULT_LIMIT: usize = 150;
/// In tokens. What is on top and on the screen may take this much,
const MOST: usize = 2600;
/// what is only near fills a view up to this,
const NEAR: usize = 780;
/// and a page that takes no more than this is shown whole.
const WHOLE: usize = 1000;
/// The page counts characters, and has to send a little more than is used.
const CHARACTERS_A_TOKEN: usize = 4;

/// `offset` lists in reading order. Without it the nearest lines are listed, and `limit` takes the budget's place.
pub fn extent(offset: Option<usize>, limit: Option<usize>) -> Extent {
    let limit = limit.or(offset.map(|_| DEFAULT_LIMIT));
    Extent {
        offset,
        limit,
        near_length: NEAR * CHARACTERS_A_TOKEN,
        whole_length: WHOLE * CHARACTERS_A_TOKEN,
        most_length: MOST * (CHARACTERS_A_TOKEN + 1),
    }
}

/// About what a model's tokenizer makes of `text`: words are cheap, and digits, signs and other scripts are not.
fn tokens(text: &str) -> usize {
    let tenths = |character: char| match character {
        'a'..='z' | ' ' => 2,
        'A'..='Z' | '0'..='9' => 5,
        _ => 8,
    };
    text.chars().map(tenths).sum::<usize>().div_ceil(10)
}

fn cost(entry: &Entry) -> usize {
    let of_part = |part: &EntryPart| match part {
        EntryPart::Text(phrase) => 1 + tokens(&phrase.text),
        EntryPart::Control(control) if control.folded => 0,
        EntryPart::Control(control) => {
            let element = &control.element;
            let name = Some(&element.name).filter(|_| !control.bare);
            let texts = name.into_iter().chain(&element.value).chain(element.options.iter().flatten());
            5 + texts.chain(element.states.iter().flatten()).map(|text| 2 + tokens(text)).sum::<usize>()
        }
        EntryPart::Frame(_) => 0,
    };
    entry.parts.iter().map(of_part).sum()
}

fn is_control(part: &EntryPart) -> bool {
    matches!(part, EntryPart::Control(_))
}

/// What is not shown.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LeftOut {
    /// Counts of controls.
    pub above: usize,
    pub below: usize,
    pub text: bool,
    /// The first headings below.
    pub headings: Vec<String>,
}

impl LeftOut {
    fn add(&mut self, part: &EntryPart, is_above: bool) {
        match part {
            EntryPart::Control(_) if is_above => self.above += 1,
            EntryPart::Control(_) => self.below += 1,
            _ => self.text = true,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.above + self.below == 0 && !self.text
    }
}

/// Empties the entries that are not to be shown, and counts them in with what the page has `left_out` already.
pub fn spend(entries: &mut [&mut Entry], extent: &Extent, left_out: &mut LeftOut) {
    match extent.offset {
        Some(offset) => in_order(entries, offset..offset + extent.limit.unwrap_or(DEFAULT_LIMIT), left_out),
        None => nearest_first(entries, extent.limit, left_out),
    }
}

/// `window` counts controls from the top. Text goes with them while there is room.
fn in_order(entries: &mut [&mut Entry], window: std::ops::Range<usize>, left_out: &mut LeftOut) {
    let (mut next, mut spent) = (left_out.above, 0);
    for entry in entries {
        let (first, count) = (next, entry.parts.iter().filter(|part| is_control(part)).count());
        let is_shown =
            if count == 0 { window.contains(&first) } else { first < window.end && first + count > window.start };
        spent += if is_shown { cost(entry) } else { 0 };
        entry.parts.retain(|part| {
            let keeps =
                if is_control(part) { window.contains(&next) } else { is_shown && (count > 0 || spent <= MOST) };
            if !keeps {
                left_out.add(part, next < window.start);
            }
            next += usize::from(is_control(part));
            keeps
        });
    }
}

fn nearest_first(entries: &mut [&mut Entry], limit: Option<usize>, left_out: &mut LeftOut) {
    let is_small = left_out.is_empty() && entries.iter().map(|entry| cost(entry)).sum::<usize>() <= WHOLE;
    let mut order: Vec<usize> = (0..entries.len()).collect();
    order.sort_by(|a, b| entries[*a].rank.total_cmp(&entries[*b].rank));
    let (mut spent, mut controls, mut is_full, mut headings) = (0, 0, false, Vec::new());
    for index in order {
        let entry = &mut *entries[index];
        let budget = if entry.rank <= 0.0 { MOST } else { NEAR };
        // Nothing is passed over for something smaller, so that a view has no holes.
        is_full |= match limit {
            Some(limit) => controls >= limit,
            None => !is_small && spent > 0 && spent + cost(entry) > budget,
        };
        spent += cost(entry);
        if let (true, false, [EntryPart::Control(alone)]) = (is_full, entry.above, &entry.parts[..])
            && alone.element.role == "heading"
        {
            headings.push(alone.element.name.clone());
        }
        let is_above = entry.above;
        entry.parts.retain(|part| {
            controls += usize::from(is_control(part));
            let keeps = !is_full && limit.is_none_or(|limit| controls <= limit);
            if !keeps {
                left_out.add(part, is_above);
            }
            keeps
        });
    }
    left_out.headings.splice(..0, headings);
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    /// A line with `words` words of text, then a button for each letter of `names`.
    fn line(rank: f64, words: usize, names: &str) -> Entry {
        let text = (words > 0).then(|| json!({ "text": { "text": "word ".repeat(words) } }));
        let button = |name: char| json!({ "control": { "id": 0, "bare": false, "folded": false, "element": { "role": "button", "name": name, "captioned": false } } });
        let parts: Vec<_> = text.into_iter().chain(names.chars().map(button)).collect();
        serde_json::from_value(json!({ "rank": rank.abs(), "above": rank < 0.0, "parts": parts })).unwrap()
    }

    /// What is left of each line, with `~` for its text.
    fn shown(mut lines: Vec<Entry>, extent: Extent) -> (String, usize, usize) {
        let mut left_out = LeftOut::default();
        spend(&mut lines.iter_mut().collect::<Vec<_>>(), &extent, &mut left_out);
        let letter = |part: &EntryPart| match part {
            EntryPart::Control(control) => control.element.name.clone(),
            _ => "~".into(),
        };
        let lines: Vec<String> = lines.iter().map(|line| line.parts.iter().map(letter).collect()).collect();
        (lines.join("/"), left_out.above, left_out.below)
    }

    #[test]
    fn the_budget_goes_to_the_top_layer_then_the_screen_then_what_is_near() {
        let on_top = Entry { rank: -1.0, ..line(0.0, 1000, "t") };
        for (lines, expected) in [
            (vec![line(0.0, 400, "a"), line(900.0, 500, "b")], ("~a/~b", 0, 0)),
            (vec![line(-300.0, 500, "a"), line(0.0, 500, "b"), line(90.0, 200, "c")], ("/~b/~c", 1, 0)),
            (vec![line(0.0, 1500, "a"), line(0.0, 900, "b"), line(1.0, 0, "c")], ("~a/~b/", 0, 1)),
            (vec![line(0.0, 1000, "a"), line(0.0, 1000, "b"), on_top], ("~a//~t", 0, 1)),
            (vec![line(0.0, 500, "a"), line(1.0, 600, "b"), line(2.0, 0, "c")], ("~a//", 0, 2)),
            (vec![line(0.0, 9000, "a")], ("~a", 0, 0)),
        ] {
            let (text, above, below) = shown(lines, extent(None, None));
            assert_eq!((text.as_str(), above, below), expected);
        }
    }

    #[test]
    fn a_limit_and_an_offset_count_controls_exactly() {
        let lines =
            || vec![line(9.0, 1, ""), line(9.0, 1, "ab"), line(0.0, 1, "cd"), line(5.0, 1, ""), line(5.0, 0, "e")];
        for (offset, limit, expected) in [
            (None, Some(3), ("//~cd/~/e", 0, 2)),
            (Some(0), Some(3), ("~/~ab/~c//", 0, 2)),
            (Some(3), None, ("//~d/~/e", 3, 0)),
            (Some(5), None, ("////", 5, 0)),
        ] {
            let (text, above, below) = shown(lines(), extent(offset, limit));
            assert_eq!((text.as_str(), above, below), expected, "{offset:?} {limit:?}");
        }
    }
}
