//! A table, a grid or a list of cards as data.

use super::target::Target;
use crate::error::{Code, Error, Result};
use crate::op::Op;
use crate::tab::Tab;
use crate::tab::world::calls;
use crate::tab::world::shapes::FoundRow;
use serde::Serialize;

const LONGEST_VALUE: usize = 10_000;

/// A table, a grid or a list of cards.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Table {
    /// Its headings. The columns of cards are named by their classes. Empty if it has none.
    columns: Vec<String>,
    /// Every row that the page has drawn.
    rows: Vec<TableRow>,
    /// How many more rows a grid says that it has. It draws them as it is scrolled.
    #[serde(skip_serializing_if = "Option::is_none")]
    undrawn: Option<usize>,
}

/// One row or card.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct TableRow {
    /// The text of each column.
    cells: Vec<String>,
    /// The addresses of its links.
    links: Vec<String>,
    /// If the row itself can be clicked.
    #[serde(skip_serializing_if = "Option::is_none")]
    r#ref: Option<String>,
}

impl Tab {
    /// Without a target, the largest in any frame.
    pub async fn rows(&self, op: &Op, target: Option<&Target>) -> Result<Table> {
        let max = self.around.redactor.fetch_length(LONGEST_VALUE);
        let (subject, readings) = match target {
            Some(target) => {
                let handle = self.find(op, target).await?;
                let reading = self.read_informed(op, &handle.world, calls::GetTable { id: Some(handle.id), max }).await;
                (handle.reference, reading.map(|reading| vec![(handle.world, reading)]))
            }
            None => ("The page".to_owned(), self.read_frames(op, calls::GetTable { id: None, max }).await),
        };
        let readings = readings.map_err(|fault| self.explain(fault, &subject))?;
        readings.iter().for_each(|(_, reading)| self.track_secrets(&reading.secrets));
        let tables = readings.into_iter().filter_map(|(world, reading)| Some((world, reading.table?)));
        let (world, table) = tables.max_by(|(_, a), (_, b)| a.size.total_cmp(&b.size)).ok_or_else(|| {
            Error::new(Code::NotFound, format!("{subject} has no table and no list."), "Read its text instead.")
        })?;
        let row = |FoundRow { cells, links, id }| TableRow {
            cells,
            links,
            r#ref: id.map(|id| self.ref_for(&world.document.id, id)),
        };
        let undrawn = Some(table.undrawn).filter(|count| *count > 0);
        Ok(Table { columns: table.columns, rows: table.rows.into_iter().map(row).collect(), undrawn })
    }
}
