//! Names a ref's element as it looked in a view, so that it can be found again on a fresh page.

use super::target::{Among, Target};
use crate::tab::Tab;
use crate::tab::page::{PageElement, PagePart, PageState};

const BAR: &str = " | ";

fn element<'a>(page: &'a PageState, reference: &str) -> Option<&'a PageElement> {
    page.elements.iter().find(|element| element.r#ref == reference)
}

/// The cells of the line that `of` is in, without its own name. What was cut or redacted names nothing.
fn cells_beside<'a>(page: &'a PageState, of: &PageElement) -> Vec<&'a str> {
    let is_it = |part: &PagePart| matches!(part, PagePart::Element { r#ref, .. } if *r#ref == of.r#ref);
    let line = page.lines.iter().flatten().find(|line| line.iter().any(is_it));
    let text_of = |part: &'a PagePart| match part {
        PagePart::Text(text) => Some(text.as_str()),
        PagePart::Element { bare: true, .. } => None,
        PagePart::Element { r#ref, .. } => element(page, r#ref)
            .filter(|other| {
                other.r#ref != of.r#ref && matches!(other.role.as_str(), "row" | "heading" | "link" | "clickable")
            })
            .filter(|other| other.role != of.role)
            .map(|other| other.name.as_str()),
    };
    let cells = line.into_iter().flatten().filter_map(text_of).flat_map(|text| text.split(BAR));
    cells.map(str::trim).filter(|cell| cell.len() > 1 && !cell.ends_with('…') && !cell.contains("[redacted]")).collect()
}

fn target_in(page: &PageState, reference: &str) -> Option<Target> {
    let own = element(page, reference)?;
    let twins: Vec<_> = page.elements.iter().filter(|it| it.role == own.role && it.name == own.name).collect();
    let others: Vec<_> = twins.iter().filter(|it| it.r#ref != own.r#ref).map(|it| cells_beside(page, it)).collect();
    let is_telling = |cell: &&str| !others.iter().flatten().any(|other| other.contains(cell));
    let cells = cells_beside(page, own);
    let is_own_context = |context: &&str| twins.iter().filter(|it| it.context.as_deref() == Some(context)).count() == 1;
    let context = own.context.as_deref().filter(is_own_context).and_then(|context| context.split(", ").next());
    // A row's first words are its title; what follows is more likely to change.
    let within = cells.iter().copied().find(is_telling).or(context);
    let place = twins.iter().position(|it| it.r#ref == own.r#ref).filter(|_| within.is_none() && twins.len() > 1);
    let name = own.name.split(BAR).take_while(|cell| !cell.ends_with('…')).take(2).collect::<Vec<_>>().join(BAR);
    let among =
        Among { within: within.map(str::to_owned), nth: place.map(|place| place as i32 + 1), exact: name == own.name };
    Some(Target::Named { name, role: Some(own.role.clone()), among })
}

impl Tab {
    /// A ref by its role, name and row, if one of the latest views showed it. Asks the page nothing.
    pub fn lasting_target(&self, target: &Target) -> Option<Target> {
        let Target::Ref(_) = target else { return Some(target.clone()) };
        self.views.lock().latest().find_map(|page| target_in(page, &target.to_string()))
    }
}
