// What the token may do, so that no control is shown that would be refused.
import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Principal } from '../../client/index.ts';

export const Access = createContext<Principal | undefined>(undefined);

interface Rights {
  /** Any crawl that it can see. */
  mayEdit: boolean;
  mayStart: boolean;
  isOwner: boolean;
}

export function rightsOf(principal: Principal | undefined): Rights {
  const mayEdit = principal?.access === 'write';
  return { mayEdit, mayStart: mayEdit && principal.crawls === null, isOwner: principal?.isOwner === true };
}

export const useRights = (): Rights => rightsOf(useContext(Access));
