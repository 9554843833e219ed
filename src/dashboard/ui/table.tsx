import { type ComponentChildren, Fragment, type VNode } from 'preact';
import { formatCount } from '../../client/format.ts';

export interface Column<Row> {
  name: string;
  cell(row: Row): ComponentChildren;
  /** `main` takes the room that is left, `wide` wraps, and any other is as narrow as its content. */
  kind?: 'main' | 'wide' | 'number';
}

export function countColumn<Row>(name: string, countOf: (row: Row) => number): Column<Row> {
  return { name, kind: 'number', cell: (row) => formatCount(countOf(row)) };
}

interface TableProps<Row> {
  rows: Row[];
  columns: Column<Row>[];
  keyOf(row: Row): string;
  /** What goes under a row, across all columns. */
  under?(row: Row): VNode | false;
}

/** On a phone each row becomes a block, and numbers take their label from `data-label`. */
export function Table<Row>({ rows, columns, keyOf, under }: TableProps<Row>): VNode {
  return (
    <table class="table">
      <thead>
        <tr>
          {columns.map(({ name, kind }) => (
            <th key={name} scope="col" class={kind}>
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <Fragment key={keyOf(row)}>
            <tr>
              {columns.map(({ name, kind, cell }) => (
                <td key={name} class={kind} data-label={name}>
                  {cell(row)}
                </td>
              ))}
            </tr>
            {under?.(row) && (
              <tr class="under">
                <td colSpan={columns.length}>{under(row)}</td>
              </tr>
            )}
          </Fragment>
        ))}
      </tbody>
    </table>
  );
}
