import { Injectable } from '@nestjs/common';
import { VisProjects } from '../../../diagnostics/usages/vis-projects.js';
import { formatPath } from '../../../iobroker/files-db.js';
import { isInertId } from '../../../references/renaming.js';
import type { Replacement } from '../replacement.js';

/** Swaps ids in the text of a vis project, so that all else in the file stays as it is. */
@Injectable()
export class ViewPlaces {
  constructor(private readonly projects: VisProjects) {}

  async follow(replacement: Replacement): Promise<void> {
    const { caller, match, gaps } = replacement;
    for await (const { file, text } of this.projects.all(caller, gaps)) {
      const place = formatPath(file.path);
      let odd: string | undefined;
      const renamed = match.renaming.in(text, (id) => {
        const other = replacement.swapAt(place, id);
        if (other && !isInertId(other)) odd = other;
        return other;
      });
      if (odd)
        replacement.giveUp(place, `${odd} has characters that could mean something in a view. Use an alias of it.`);
      else if (renamed !== text)
        replacement.others.push({ kind: 'file', path: file.path, content: Buffer.from(renamed), replaces: file });
    }
  }
}
